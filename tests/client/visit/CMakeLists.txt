topple_test(console USES client_visit)
topple_test(invitation USES client_visit)
topple_test(rejoin USES client_visit)
topple_test(saved_age USES client_visit)

topple_test(trust USES client_visit tests_process)
target_compile_definitions(client_visit_trust_test PRIVATE
    SERVER_PATH="$<TARGET_FILE:topple-server>" BOTS_PATH="$<TARGET_FILE:topple-bots>")
add_dependencies(client_visit_trust_test topple-server topple-bots)
