topple_library(
    SOURCES invitation.c link.c local_server.c rejoin.c visit.c
    USES client_connection common_base common_discovery common_io)
