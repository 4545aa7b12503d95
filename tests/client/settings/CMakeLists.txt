topple_test(settings USES client_settings)
target_compile_definitions(client_settings_settings_test
                           PRIVATE FORMAT1="${CMAKE_CURRENT_SOURCE_DIR}/format1.json")
topple_test(file USES client_settings)
