topple_library(SOURCES marksman.c USES server_rules)

topple_test(built_in USES server_scenes tests_server_game)
topple_test(play USES server_scenes tests_server_game tests_server_scenes)
topple_test(lessons USES server_scenes tests_server_readings)

add_executable(server_scenes_save_scene save_scene.c)
set_target_properties(server_scenes_save_scene PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
target_link_libraries(server_scenes_save_scene PRIVATE server_files server_lab)

add_test(NAME server/scenes/schema
         COMMAND "${TOPPLE_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/schema_test.py"
                 $<TARGET_FILE:topple-server> $<TARGET_FILE:server_scenes_save_scene>)
set_tests_properties(server/scenes/schema PROPERTIES TIMEOUT ${TOPPLE_TEST_TIMEOUT})
