pkg_check_modules(egl REQUIRED IMPORTED_TARGET GLOBAL egl)

topple_library(
    SOURCES capture.c clip_history.c encoder.c encoder_thread.c feed_reader.c ffmpeg.c film_file.c
            framing.c headless.c offscreen.c pictures_folder.c render_command.c
            render_flags.c
    USES client_effects client_render client_settings common_base common_io PkgConfig::egl
         Threads::Threads)
