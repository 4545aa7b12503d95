topple_test(camera USES client_app)
topple_test(input USES client_app)
topple_test(invitation USES client_app)
topple_test(notices USES client_app)
