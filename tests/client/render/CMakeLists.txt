topple_test(renderer USES client_app tests_desktop)
