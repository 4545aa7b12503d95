topple_test(effects USES client_render)
topple_test(joints USES client_render)
