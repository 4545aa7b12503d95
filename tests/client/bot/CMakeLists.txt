topple_test(bot USES tests_network)
topple_test(opponent USES tests_network)

topple_test(trace USES tests_process)
target_compile_definitions(client_bot_trace_test PRIVATE BOTS_PATH="$<TARGET_FILE:topple-bots>")
add_dependencies(client_bot_trace_test topple-bots)
