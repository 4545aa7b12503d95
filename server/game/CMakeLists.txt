topple_library(USES server_scene)
