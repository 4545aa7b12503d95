topple_library(SOURCES hull_check.c USES server_physics)

foreach(topic IN ITEMS bvh compound hull mesh)
    topple_test(${topic} USES tests_server_physics_geometry tests_server_physics)
endforeach()
