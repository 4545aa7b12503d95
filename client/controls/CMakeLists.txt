topple_library(
    SOURCES camera.c input.c pilot.c
    USES client_aim client_session client_settings common_math common_protocol)
