pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd)

topple_library(
    SOURCES ban_file.c console.c figures.c host.c host_loop.c host_senders.c metrics.c
            order.c reasons.c typed_line.c
    USES server_app server_session PkgConfig::microhttpd Threads::Threads)
