topple_library(SOURCES rig.c USES server_lab server_timeline tests_server_game)

topple_test(changes USES tests_server_lab)
topple_test(machines USES tests_server_lab)
topple_test(recording USES tests_server_lab tests_server_timeline_recording)
topple_embed(server_lab_recording_test fixtures FILES rewound.topple)
topple_test(saved_scene USES tests_server_lab)
topple_test(time USES tests_server_lab)
