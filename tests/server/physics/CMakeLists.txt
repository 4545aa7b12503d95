topple_library(SOURCES lab.c reference.c USES topple_physics tests_support)

# These look inside the library.
topple_test(faults SOURCES pair.c USES tests_server_physics server_physics common_protocol)
topple_test(patch SOURCES pair.c USES tests_server_physics server_physics)
