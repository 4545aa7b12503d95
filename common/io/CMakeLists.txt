pkg_check_modules(enet REQUIRED IMPORTED_TARGET libenet)

topple_library(SOURCES address.c clock.c transport.c USES common_base common_protocol)
target_link_libraries(common_io PRIVATE PkgConfig::enet)
