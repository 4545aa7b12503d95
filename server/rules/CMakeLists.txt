topple_library(SOURCES falls.c referee.c scoreboard.c USES server_game)
