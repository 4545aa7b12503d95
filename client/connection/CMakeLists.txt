topple_library(SOURCES bad_link.c connection.c
               USES client_gate client_session common_base common_io)
