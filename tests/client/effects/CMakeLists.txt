topple_test(effects USES client_effects)
