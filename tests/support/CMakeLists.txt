topple_library(SOURCES folder.c test.c USES common_math PkgConfig::cmocka)
