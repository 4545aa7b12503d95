pkg_check_modules(enet REQUIRED IMPORTED_TARGET GLOBAL libenet)

topple_library(USES common_system)
target_link_libraries(common_net PRIVATE PkgConfig::enet PkgConfig::sodium)
