topple_library(SOURCES bookmarks.c cinema.c posed_game.c seeker.c timeline.c
               USES server_lab server_recording)
