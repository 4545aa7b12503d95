topple_test(command USES server_host)
