pkg_check_modules(openal REQUIRED IMPORTED_TARGET GLOBAL openal)

topple_library(
    SOURCES clips.c cues.c mixer.c playing.c shot_watch.c sound.c synth.c
    USES client_session common_base common_math common_protocol PkgConfig::openal ${CMAKE_DL_LIBS})
