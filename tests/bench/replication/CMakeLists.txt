add_executable(topple-bench-replication main.c)
target_link_libraries(topple-bench-replication PRIVATE server_host tests_network)

add_executable(topple-train-model train.c)
target_link_libraries(topple-train-model PRIVATE server_host tests_network)
