topple_library(USES client_session common_net)
