topple_library(USES client_connection)

add_executable(topple-bots main.c)
target_link_libraries(topple-bots PRIVATE client_bot)
