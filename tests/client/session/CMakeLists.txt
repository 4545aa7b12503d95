topple_test(track USES client_session)
topple_test(joint_projector USES client_session)
topple_test(known_pieces USES client_session)
