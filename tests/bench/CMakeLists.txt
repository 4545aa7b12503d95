add_subdirectory(peers)

topple_library(SOURCES cost.c end_state.c scaling.c scenes.c turns.c versus.c
               USES server_host tests_process)

add_executable(topple-bench main.c)
target_link_libraries(topple-bench PRIVATE tests_bench)
add_dependencies(topple-bench topple-server topple-bench-replication ${peers})

list(TRANSFORM peers REPLACE ".+" "\"$<TARGET_FILE:\\0>\"," OUTPUT_VARIABLE peer_paths)
string(JOIN "" peer_paths ${peer_paths})
target_compile_definitions(topple-bench PRIVATE
    SERVER_PATH="$<TARGET_FILE:topple-server>"
    REPLICATION_PATH="$<TARGET_FILE:topple-bench-replication>"
    FRAME_PATH="$<TARGET_FILE_DIR:topple-bench>/topple-bench-frame"
    BUILT_PEERS=${peer_paths}
    DEFAULT_FOLDER="${PROJECT_BINARY_DIR}/bench")

topple_test(parts USES tests_bench)
target_compile_definitions(bench_parts_test PRIVATE FOLDER="${CMAKE_CURRENT_BINARY_DIR}")

add_test(NAME bench/runs
         COMMAND topple-bench --run pyramid,islands,pile,siege,ragdolls,net,rocks,threads,mortar
                 --ticks 2 --rounds 1 --folder smoke $<TARGET_FILE:topple-server>)
set_tests_properties(bench/runs PROPERTIES TIMEOUT ${TOPPLE_TEST_TIMEOUT} FAIL_REGULAR_EXPRESSION "WORSE|nan|inf")

foreach(peer IN LISTS peers)
    add_test(NAME bench/${peer} COMMAND topple-bench --run pile,ragdolls,net,rocks --ticks 2 --rounds 1
                                        --folder smoke-${peer} $<TARGET_FILE:${peer}>)
endforeach()
