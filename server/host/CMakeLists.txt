pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd)
pkg_check_modules(curl REQUIRED libcurl)  # for its header: agones/sidecar.c loads it when needed

topple_library(USES server_session PkgConfig::jansson)
target_link_libraries(server_host PRIVATE PkgConfig::microhttpd PkgConfig::sodium ${CMAKE_DL_LIBS})
target_include_directories(server_host SYSTEM PRIVATE ${curl_INCLUDE_DIRS})
