topple_test(settings USES client_settings)
target_compile_definitions(client_settings_settings_test
                           PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")
topple_test(file USES client_settings)
topple_test(preferences USES client_settings)
