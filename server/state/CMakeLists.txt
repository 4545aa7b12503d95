pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)

topple_library(SOURCES autosave.c game_file.c records_file.c store.c
               USES common_io common_json server_lab server_rules Threads::Threads)
target_link_libraries(server_state PRIVATE PkgConfig::sodium)
