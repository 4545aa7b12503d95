topple_library(USES common_system server_game)
target_link_libraries(server_timeline PRIVATE PkgConfig::sodium)
