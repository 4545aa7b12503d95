topple_library(
    SOURCES command_queue.c hosting.c invitation.c link.c local_server.c rejoin.c saved_age.c
            server_line.c visit.c
    USES client_connection common_base common_discovery common_io)
