topple_library(SOURCES bookmarks.c cinema.c deck.c programme.c puppet.c
               USES server_lab server_recording)
