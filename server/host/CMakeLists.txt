pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd)

topple_library(
    SOURCES ban_file.c chronicle.c console.c figures.c file_watch.c host.c host_cinema.c
            host_flags.c host_lab.c host_loop.c host_manual.c host_orders.c host_rounds.c
            host_senders.c host_state.c host_worlds.c lab_notice.c lab_order.c loader.c metrics.c
            opponents.c order.c reasons.c saver.c typed_line.c
    USES common_discovery server_app server_cinema server_gate server_lab server_rules
         server_session PkgConfig::microhttpd Threads::Threads)
