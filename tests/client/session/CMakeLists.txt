topple_test(track USES client_session)
