topple_library(SOURCES http.c USES tests_support)

topple_test(event_log USES server_host)
topple_test(metrics USES server_host tests_server_host_monitor)
