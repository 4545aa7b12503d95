topple_test(bot USES tests_network)
topple_test(opponent USES tests_network)

# The helper for processes is built in, because its own library needs the graphical client's.
topple_test(trace SOURCES ../../desktop/process.c USES common_io)
target_include_directories(client_bot_trace_test PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(client_bot_trace_test PRIVATE BOTS_PATH="$<TARGET_FILE:topple-bots>")
add_dependencies(client_bot_trace_test topple-bots)
