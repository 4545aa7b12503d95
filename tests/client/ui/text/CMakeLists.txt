topple_test(text USES client_ui)
target_compile_definitions(client_ui_text_text_test PRIVATE TEST_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
