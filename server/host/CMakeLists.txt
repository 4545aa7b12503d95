topple_library(SOURCES host.c host_loop.c host_senders.c
               USES server_app server_session Threads::Threads)
