topple_library(
    SOURCES check.c check_layout.c gunner.c launch.c recorder.c recording_file.c
            reel.c reel_writer.c replay.c report.c scene_file.c scene_list.c
            sim.c spool.c subcommands.c trace.c
    USES common_base common_io server_cinema server_session
         server_game server_recording server_scenes Threads::Threads)

add_executable(topple-server main.c)
target_link_libraries(topple-server PRIVATE server_app server_host)
