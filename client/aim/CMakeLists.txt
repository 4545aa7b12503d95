topple_library(SOURCES aim.c ballistics.c landing.c USES client_session common_math common_protocol)
