topple_test(order USES server_console)
