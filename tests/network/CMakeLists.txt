topple_library(SOURCES lab_rig.c rig.c view_error.c worlds.c
               USES client_bot client_connection server_lab server_session tests_support
                    tests_truth)

foreach(name bandwidth converging firing garbage impacts joining joints lab_notes lab_time link_view
             pages pieces props resetting rounds shapes smoothness starving talking)
    topple_test(${name} USES tests_network)
endforeach()

if(TOPPLE_CLIENT)
    topple_test(looks USES client_render tests_network)
endif()
