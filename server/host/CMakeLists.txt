pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd)

topple_library(
    SOURCES ban_file.c chronicle.c console.c figures.c host.c host_flags.c host_loop.c host_orders.c
            host_rounds.c host_senders.c host_state.c loader.c metrics.c opponents.c order.c
            reasons.c typed_line.c
    USES common_discovery server_app server_gate server_rules server_session
         PkgConfig::microhttpd Threads::Threads)
