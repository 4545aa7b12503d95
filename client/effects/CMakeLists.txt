topple_library(SOURCES effects.c name_tag.c USES client_render client_session)
