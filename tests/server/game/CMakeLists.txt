topple_library(SOURCES load.c USES server_game tests_support)

topple_test(blast USES tests_server_game)
topple_test(builder USES tests_server_game)
topple_test(game USES tests_server_game)
topple_test(scene USES tests_server_game)
topple_embed(server_game_scene_test fixtures FILES format1.json)
topple_test(shots USES tests_server_game)
topple_test(lesson USES tests_server_game)
