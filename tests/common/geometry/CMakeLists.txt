topple_library(SOURCES samples.c USES common_geometry)
topple_test(cast USES tests_common_geometry)
