topple_library(SOURCES bot.c flags.c opponent.c view_trace.c USES client_connection client_session)

add_executable(topple-bots main.c)
target_link_libraries(topple-bots PRIVATE client_bot)
