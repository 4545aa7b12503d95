topple_test(effects USES client_effects)
topple_test(landing USES client_effects)
