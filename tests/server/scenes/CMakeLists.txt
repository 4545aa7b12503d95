topple_library(SOURCES marksman.c USES server_rules)

topple_test(built_in USES server_scenes tests_server_game)
topple_test(play USES server_scenes tests_server_game tests_server_scenes)
topple_test(lessons USES server_scenes tests_server_readings)
