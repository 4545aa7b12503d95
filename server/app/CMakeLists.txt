topple_library(USES server_host)

add_executable(topple-server main.c)
target_link_libraries(topple-server PRIVATE server_app)
