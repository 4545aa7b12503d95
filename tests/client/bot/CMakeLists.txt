topple_test(bot USES tests_network)
