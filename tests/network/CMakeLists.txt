topple_library(SOURCES rig.c view_error.c USES client_bot server_session tests_support)
