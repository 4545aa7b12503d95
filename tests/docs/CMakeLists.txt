function(topple_links_test name folder)
    add_test(NAME docs/${name}
             COMMAND "${TOPPLE_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/links_test.py" "${folder}")
endfunction()

topple_links_test(checkout "${PROJECT_SOURCE_DIR}")
topple_links_test(manual "${PROJECT_BINARY_DIR}/packaging/docs/server")
topple_links_test(library "${PROJECT_BINARY_DIR}/packaging/docs/development")
