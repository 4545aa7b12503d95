topple_test(lab USES client_lab)
topple_test(marks USES client_lab)
topple_test(curves USES client_lab)
