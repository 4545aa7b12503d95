topple_library(SOURCES connection.c USES client_gate client_session common_base common_io)
