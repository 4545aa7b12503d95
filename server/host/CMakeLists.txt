pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd)

topple_library(USES server_session PkgConfig::jansson)
target_link_libraries(server_host PRIVATE PkgConfig::microhttpd PkgConfig::sodium)
