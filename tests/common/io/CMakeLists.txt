pkg_check_modules(enet REQUIRED IMPORTED_TARGET libenet)

topple_test(address USES common_io)
topple_test(atomic_file USES common_io)
topple_test(transport USES common_io PkgConfig::enet)
topple_test(password USES common_io)
topple_test(listener USES common_io PkgConfig::enet)
topple_test(endpoints USES common_io)
