add_executable(topple-bench-frame main.c)
target_link_libraries(topple-bench-frame
                      PRIVATE client_effects client_ui server_files tests_desktop tests_network)
