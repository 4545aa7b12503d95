# The helper for processes is built in, because its own library needs the graphical client's.
topple_test(host SOURCES ../../desktop/process.c USES common_io PkgConfig::jansson)
target_include_directories(e2e_host_host_test PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(e2e_host_host_test PRIVATE SERVER_PATH="$<TARGET_FILE:topple-server>"
                                                      BOTS_PATH="$<TARGET_FILE:topple-bots>")
add_dependencies(e2e_host_host_test topple-server topple-bots)
