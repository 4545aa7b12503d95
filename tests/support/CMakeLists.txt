topple_library(SOURCES test.c USES common_math PkgConfig::cmocka)
