topple_library(
    SOURCES curves.c frame.c inspected.c lab.c overlays.c pointing.c quantity.c strokes.c
    USES client_render client_session client_settings common_base common_protocol)
