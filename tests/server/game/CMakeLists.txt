topple_library(SOURCES load.c USES server_game tests_support)

topple_test(blast USES tests_server_game)
topple_test(commands USES tests_server_game)
topple_test(game USES tests_server_game)
topple_test(shots USES tests_server_game)
