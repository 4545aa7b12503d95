pkg_check_modules(egl REQUIRED IMPORTED_TARGET GLOBAL egl)

topple_library(
    SOURCES album.c camcorder.c darkroom.c draft.c easel.c encoder.c ffmpeg.c footage.c headless.c
            keepsakes.c reel.c render_command.c render_flags.c tripod.c
    USES client_effects client_render common_base common_io PkgConfig::egl Threads::Threads)
