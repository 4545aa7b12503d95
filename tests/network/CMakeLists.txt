topple_library(SOURCES rig.c view_error.c worlds.c USES client_bot server_session tests_support)

foreach(name bandwidth converging firing garbage impacts joining resetting rounds smoothness talking)
    topple_test(${name} USES tests_network)
endforeach()
