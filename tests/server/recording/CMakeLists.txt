topple_library(SOURCES sample.c USES server_recording)

topple_test(bytes USES server_recording)
topple_test(replayer USES tests_server_recording)
topple_test(projector USES tests_server_recording)
topple_test(versions USES tests_server_recording tests_server_physics_determinism)
topple_embed(server_recording_versions_test fixtures FILES format1.topple)
