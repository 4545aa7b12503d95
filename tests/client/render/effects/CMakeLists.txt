topple_test(effects USES client_render)
