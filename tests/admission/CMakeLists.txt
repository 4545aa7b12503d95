topple_library(SOURCES fixed_keys.c harness.c
               USES client_connection server_session tests_network PkgConfig::sodium)

foreach(name entry limits)
    topple_test(${name} USES tests_admission)
endforeach()
