pkg_check_modules(jansson REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.11)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET GLOBAL libsodium)

topple_library(USES common_protocol)
target_link_libraries(common_system PRIVATE PkgConfig::jansson PkgConfig::sodium)
