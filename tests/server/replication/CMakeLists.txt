topple_test(choose USES server_replication)
topple_test(cracks USES server_replication)
topple_test(estimate USES server_replication)
