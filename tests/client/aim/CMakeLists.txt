topple_test(aim USES client_aim tests_server_game)
topple_test(landing USES client_aim)
