topple_library(SOURCES beacon.c finder.c server_list.c status.c targets.c
               USES common_base common_io common_protocol)
