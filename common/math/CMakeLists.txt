topple_library(SOURCES random.c scalar.c USES m)
