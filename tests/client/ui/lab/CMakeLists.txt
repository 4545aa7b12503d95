topple_test(lab USES client_ui)
topple_test(marks USES client_ui tests_common_geometry)
topple_test(curves USES client_ui)
