topple_library(SOURCES load.c USES server_game tests_support)

topple_test(blast USES tests_server_game)
topple_test(commands USES tests_server_game)
topple_test(explosives USES tests_server_game server_lab)
topple_test(game USES tests_server_game)
topple_test(joints USES tests_server_game)
topple_embed(server_game_joints_test fixtures FILES ../scene/format1_machines.json)
topple_test(shots USES tests_server_game)
