topple_library(
    SOURCES hands.c history.c lab.c pace.c requests.c rights.c room.c saved_scene.c
    USES server_game)
