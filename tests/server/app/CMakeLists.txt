topple_test(sim USES common_base PkgConfig::jansson)
target_compile_definitions(server_app_sim_test PRIVATE SERVER_PATH="$<TARGET_FILE:topple-server>")
add_dependencies(server_app_sim_test topple-server)
