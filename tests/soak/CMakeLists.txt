topple_library(
    SOURCES crash.c crowd.c evidence.c experiments.c findings.c flags.c heap.c jobs.c mesh_watch.c
            peer_link.c program.c series.c soak.c summary.c views.c world_watch.c
    USES client_bot client_connection server_host server_session server_lab
         tests_truth)

add_executable(topple-soak main.c)
target_link_libraries(topple-soak PRIVATE tests_soak)

if(NOT TOPPLE_TESTS)
    return()
endif()

add_test(NAME soak/short COMMAND topple-soak --scene castle --players 3 --duration 17 --seed 1)
add_test(NAME soak/lab COMMAND topple-soak --lab --scene classic --players 3 --duration 90 --seed 1)
add_test(NAME soak/mortar
         COMMAND topple-soak --lab --scene "${CMAKE_CURRENT_SOURCE_DIR}/ruins.json" --players 4
                 --duration 60 --seed 1)
set_tests_properties(soak/short soak/lab soak/mortar PROPERTIES TIMEOUT ${TOPPLE_TEST_TIMEOUT})

topple_test(checks SOURCES tampering.c USES tests_soak server_physics)
foreach(function client_session_update client_session_view sessions_build_updates sessions_take_commands)
    target_link_options(soak_checks_test PRIVATE LINKER:--wrap=${function})
endforeach()

add_executable(faulty_soak main.c faulty_server.c)
set_target_properties(faulty_soak PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
target_link_libraries(faulty_soak PRIVATE tests_soak)
target_link_options(faulty_soak PRIVATE LINKER:--wrap=sessions_take_commands)
add_test(NAME soak/program
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/program_test.sh" $<TARGET_FILE:topple-soak>
                 $<TARGET_FILE:faulty_soak> $<TARGET_FILE:topple-server>)
set_tests_properties(soak/program PROPERTIES TIMEOUT ${TOPPLE_TEST_TIMEOUT})
