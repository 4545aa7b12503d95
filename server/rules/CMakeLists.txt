topple_library(SOURCES falls.c progress.c records.c referee.c scoreboard.c USES server_game)
