pkg_check_modules(recording_sodium REQUIRED IMPORTED_TARGET GLOBAL libsodium)

topple_library(
    SOURCES bytes.c chunk.c journal.c keyframe.c keyframe_player.c keyframe_writer.c reader.c
            replayer.c writer.c
    USES common_base server_game server_lab PkgConfig::recording_sodium)
