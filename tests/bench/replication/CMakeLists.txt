add_executable(topple-bench-replication main.c)
target_link_libraries(topple-bench-replication PRIVATE server_host tests_network)
