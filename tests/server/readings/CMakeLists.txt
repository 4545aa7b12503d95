topple_library(SOURCES desk.c USES client_session server_readings tests_server_game)

topple_test(inspection USES tests_server_readings)
topple_test(ledger USES tests_server_readings)
topple_test(survey USES tests_server_readings)
