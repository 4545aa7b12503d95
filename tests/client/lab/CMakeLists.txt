topple_test(desk USES client_lab)
topple_test(marks USES client_lab)
topple_test(traces USES client_lab)
