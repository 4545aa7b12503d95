topple_test(atomic_file USES common_system)
topple_test(password USES common_system)
