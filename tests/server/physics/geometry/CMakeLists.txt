topple_library(SOURCES hull_check.c USES server_physics)

foreach(topic IN ITEMS bvh compound hull mesh)
    topple_test(${topic} USES tests_server_physics_geometry tests_server_physics)
endforeach()

set(reference pieces.c random_shapes.c)
topple_test(pairs SOURCES ${reference} touch_points.c USES tests_server_physics server_physics)
topple_test(queries SOURCES ${reference} USES tests_server_physics server_physics)
