topple_library(SOURCES rig.c joint_rig.c reference.c USES common_base topple_physics tests_support)

foreach(topic IN ITEMS allocation bodies copy degenerate energy events flight forces friction ghost
                       impact offset property queries ranges rate rest size sleep tunnelling
                       turning wedge)
    topple_test(${topic} USES tests_server_physics)
endforeach()
target_link_options(server_physics_allocation_test PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray,--wrap=posix_memalign)

foreach(topic IN ITEMS contact_ends features filters kinematic rolling sensors state)
    topple_test(${topic} USES tests_server_physics)
endforeach()

foreach(topic IN ITEMS island_sizes joint_breaking joint_drives joint_energy
                       joint_handles joint_kinds joint_limits joint_sleep lasting_contacts locks
                       mechanisms ragdolls random_machines)
    topple_test(${topic} USES tests_server_physics)
endforeach()

# These look inside the library.
topple_test(continuous USES tests_server_physics server_physics)
topple_test(faults SOURCES pair.c USES tests_server_physics server_physics common_protocol)
topple_test(jam USES tests_server_physics server_physics)
target_link_options(server_physics_jam_test PRIVATE LINKER:--wrap=impact_solver_run)
topple_test(patch SOURCES pair.c USES tests_server_physics server_physics)
topple_test(pair_set USES tests_server_physics server_physics)
topple_test(pool USES tests_server_physics server_physics)
topple_test(schedule USES tests_server_physics server_physics)
topple_test(shapes USES tests_server_physics server_physics)
topple_test(tree USES tests_server_physics server_physics)
topple_test(validate USES tests_server_physics server_physics)
