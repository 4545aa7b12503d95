pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)

topple_library(SOURCES handshake.c seal.c USES common_protocol)
target_link_libraries(common_secure PRIVATE PkgConfig::sodium)
