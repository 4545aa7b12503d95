topple_library(USES common_base)
