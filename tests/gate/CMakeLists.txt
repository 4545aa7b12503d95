topple_library(SOURCES harness.c USES client_gate server_gate tests_network)

foreach(name entry limits)
    topple_test(${name} USES tests_gate)
endforeach()
