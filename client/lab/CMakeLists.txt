topple_library(SOURCES desk.c display.c overlays.c pointing.c quantity.c specimen.c traces.c wires.c
               USES client_render client_session client_settings common_base common_protocol)
