topple_test(simulated_link USES client_connection)
topple_test(console USES client_connection)
topple_test(invitation USES client_connection)
topple_test(rejoin USES client_connection)

topple_test(trust USES client_connection tests_process)
target_compile_definitions(client_connection_trust_test PRIVATE
    SERVER_PATH="$<TARGET_FILE:topple-server>" BOTS_PATH="$<TARGET_FILE:topple-bots>")
add_dependencies(client_connection_trust_test topple-server topple-bots)
