topple_test(autosave SOURCES ../../game/modes/match.c USES server_host)
target_include_directories(server_host_state_autosave_test PRIVATE "${PROJECT_SOURCE_DIR}")
