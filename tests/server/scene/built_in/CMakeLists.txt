topple_library(SOURCES marksman.c USES server_game)

topple_test(built_in USES server_scene tests_server_game)
topple_test(play USES server_scene tests_server_game tests_server_scene_built_in)
topple_test(demolition USES server_scene tests_server_game tests_server_scene_built_in)
topple_test(machines USES server_scene tests_server_game tests_server_scene_built_in)
topple_test(lessons USES server_scene tests_server_lab_measurement)

add_executable(server_scene_save_scene save_scene.c)
set_target_properties(server_scene_save_scene PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
target_link_libraries(server_scene_save_scene PRIVATE server_host server_lab)

add_test(NAME server/scene/schema
         COMMAND "${TOPPLE_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/schema_test.py"
                 $<TARGET_FILE:topple-server> $<TARGET_FILE:server_scene_save_scene>)
set_tests_properties(server/scene/schema PROPERTIES TIMEOUT ${TOPPLE_TEST_TIMEOUT})
