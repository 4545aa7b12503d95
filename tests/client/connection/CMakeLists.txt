topple_test(bad_link USES client_connection)
