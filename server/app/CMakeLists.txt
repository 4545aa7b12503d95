topple_library(
    SOURCES auto_fire.c check.c check_layout.c feed_command.c feed_writer.c hosting.c
            hosting_manual.c replay.c scene_list.c sim.c subcommands.c
    USES server_cinema server_files server_host server_session)

add_executable(topple-server main.c)
target_link_libraries(topple-server PRIVATE server_app)
