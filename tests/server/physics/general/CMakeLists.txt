topple_library(SOURCES models.c USES tests_server_physics)

foreach(topic IN ITEMS compounds cuts cylinders hulls meshes)
    topple_test(${topic} USES tests_server_physics_general)
endforeach()
