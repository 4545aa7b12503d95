topple_library(
    SOURCES ban_file.c host.c host_autosave.c host_cinema.c host_lab.c host_loop.c host_orders.c
            host_rounds.c host_senders.c host_state.c host_worlds.c loader.c opponents.c
    USES common_discovery server_cinema server_console server_files server_gate server_lab
         server_monitor server_rules server_session server_state Threads::Threads)
