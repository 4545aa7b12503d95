topple_test(status USES common_net)
topple_test(finder USES common_net)
