topple_library(SOURCES desk.c USES client_session server_lab tests_server_game)

topple_test(inspection USES tests_server_lab_measurement)
topple_test(ledger USES tests_server_lab_measurement)
topple_test(survey USES tests_server_lab_measurement)
