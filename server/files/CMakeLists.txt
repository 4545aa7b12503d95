topple_library(
    SOURCES disk.c file_watch.c launch.c recorder.c recording_file.c recording_folder.c report.c
            saver.c scene_file.c spool.c trace.c
    USES common_io server_game server_lab server_recording server_scenes Threads::Threads)
