topple_test(ban_file USES server_host)
