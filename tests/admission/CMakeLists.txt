topple_library(SOURCES harness.c USES client_connection server_session tests_network)

foreach(name entry limits)
    topple_test(${name} USES tests_admission)
endforeach()
