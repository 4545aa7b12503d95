pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd)

topple_library(SOURCES event_log.c figures.c metrics.c reasons.c
               USES common_io server_session Threads::Threads)
target_link_libraries(server_monitor PRIVATE PkgConfig::microhttpd)
