add_executable(topple-bench-frame main.c)
target_link_libraries(topple-bench-frame
                      PRIVATE client_render client_ui server_host tests_desktop tests_network)
