topple_test(lab USES client_ui)
topple_test(marks USES client_ui)
topple_test(curves USES client_ui)
