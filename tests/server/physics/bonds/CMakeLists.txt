topple_library(SOURCES walls.c USES tests_server_physics)

foreach(topic IN ITEMS blows driven_loads faces pieces statics)
    topple_test(${topic} USES tests_server_physics_bonds)
endforeach()

# This looks inside the library.
topple_test(random_masonry USES tests_server_physics_bonds server_physics)
