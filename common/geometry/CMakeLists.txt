topple_library(USES common_protocol)
