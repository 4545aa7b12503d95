topple_test(autosave SOURCES ../rules/table.c USES server_state)
target_include_directories(server_state_autosave_test PRIVATE "${PROJECT_SOURCE_DIR}")
