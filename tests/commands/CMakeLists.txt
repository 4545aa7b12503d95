set(programs topple-server topple-bots topple-soak)
if(TOPPLE_CLIENT)
    list(APPEND programs topple)
endif()
if(TOPPLE_IMPORT)
    list(APPEND programs topple-import)
endif()

foreach(name help typos progress manuals completion)
    add_test(NAME commands/${name}
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh" "${PROJECT_BINARY_DIR}" ${programs})
    set_tests_properties(commands/${name} PROPERTIES TIMEOUT ${TOPPLE_TEST_TIMEOUT})
endforeach()
