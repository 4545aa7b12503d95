topple_library(USES m)
