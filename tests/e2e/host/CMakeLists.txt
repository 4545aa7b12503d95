add_library(e2e_host_fixture STATIC fixture.c)
target_link_libraries(e2e_host_fixture PUBLIC tests_process tests_server_host_monitor PkgConfig::jansson)
target_include_directories(e2e_host_fixture PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_definitions(e2e_host_fixture PUBLIC SERVER_PATH="$<TARGET_FILE:topple-server>"
                                                 BOTS_PATH="$<TARGET_FILE:topple-bots>")
add_dependencies(e2e_host_fixture topple-server topple-bots)

topple_test(admin USES client_connection e2e_host_fixture)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd)
topple_test(agones SOURCES stand_in.c USES server_host e2e_host_fixture PkgConfig::microhttpd)
topple_test(console USES e2e_host_fixture)
topple_test(host USES e2e_host_fixture)
topple_test(lab USES e2e_host_fixture)
topple_test(modes USES client_connection e2e_host_fixture)
topple_test(running USES e2e_host_fixture)
topple_test(state USES client_connection e2e_host_fixture)
target_compile_definitions(e2e_host_state_test
                           PRIVATE FIXTURE="${CMAKE_CURRENT_SOURCE_DIR}/state1")
