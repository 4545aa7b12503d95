topple_library(SOURCES http.c USES tests_support)

topple_test(event_log USES server_monitor)
topple_test(metrics USES server_monitor tests_server_monitor)
