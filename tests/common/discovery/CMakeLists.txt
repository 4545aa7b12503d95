topple_test(status USES common_discovery)
topple_test(finder USES common_discovery)
