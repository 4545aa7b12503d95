topple_library(
    SOURCES launch.c report.c scene_file.c sim.c trace.c
    USES common_base common_io server_game server_scenes)

add_executable(topple-server main.c)
target_link_libraries(topple-server PRIVATE server_app server_host)
