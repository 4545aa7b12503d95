pkg_check_modules(enet REQUIRED IMPORTED_TARGET libenet)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)

topple_library(SOURCES address.c atomic_file.c child.c clock.c endpoints.c enet_filter.c
                       enet_slots.c entropy.c folder.c password.c state_folder.c transport.c
                       user_folders.c wildcard.c
               USES common_base common_protocol)
target_link_libraries(common_io PRIVATE PkgConfig::enet PkgConfig::jansson PkgConfig::sodium)
