topple_library(SOURCES program.c USES tests_process PkgConfig::jansson)
target_compile_definitions(tests_server_app PRIVATE SERVER_PATH="$<TARGET_FILE:topple-server>")

topple_test(check USES server_scenes tests_server_app)
topple_test(sim USES tests_server_app)
topple_test(replay USES tests_server_app tests_server_recording)
foreach(name check sim replay)
    add_dependencies(server_app_${name}_test topple-server)
endforeach()
