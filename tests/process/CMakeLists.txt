topple_library(SOURCES process.c spawn.c USES common_io tests_support)
