pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

add_subdirectory(support)

add_subdirectory(common/base)
add_subdirectory(common/math)
add_subdirectory(server/physics)
add_subdirectory(server/game)
add_subdirectory(server/scenes)
add_subdirectory(server/app)
add_subdirectory(common/protocol)
add_subdirectory(common/io)
add_subdirectory(network)
add_subdirectory(bench/replication)
