topple_test(choose USES server_replication)
