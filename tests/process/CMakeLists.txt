topple_library(SOURCES process.c spawn.c USES common_system tests_support)
