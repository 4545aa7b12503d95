topple_library(SOURCES shots.c USES common_math)
