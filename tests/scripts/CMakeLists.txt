add_test(NAME scripts/packages COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/packages_test.sh")
