topple_library(SOURCES arc.c bursts.c effects.c name_tag.c particles.c trails.c
               USES client_aim client_render client_session)
