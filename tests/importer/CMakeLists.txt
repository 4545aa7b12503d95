foreach(name objects shapes files)
    add_test(NAME importer/${name}
             COMMAND "${TOPPLE_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py")
    set_tests_properties(importer/${name} PROPERTIES TIMEOUT ${TOPPLE_TEST_TIMEOUT}
                         ENVIRONMENT "TOPPLE_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endforeach()
