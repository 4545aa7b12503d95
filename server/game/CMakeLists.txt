topple_library(SOURCES game.c USES common_base common_math common_protocol topple_physics)
