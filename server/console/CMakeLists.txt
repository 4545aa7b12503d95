topple_library(SOURCES console.c lab_order.c order.c typed_line.c
               USES common_io server_rules server_scenes Threads::Threads)
