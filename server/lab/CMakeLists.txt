topple_library(USES server_timeline)
