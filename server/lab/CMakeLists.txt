topple_library(SOURCES history.c pace.c USES server_game)
