topple_library(
    SOURCES grabs.c history.c lab.c notices.c pace.c placement.c requests.c rights.c saved_scene.c
    USES server_game)
