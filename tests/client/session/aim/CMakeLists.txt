topple_test(aim USES client_session tests_common_geometry tests_server_game)
topple_test(landing USES client_session)
