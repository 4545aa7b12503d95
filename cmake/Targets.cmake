# One folder is one library.

# topple_include_root(FOLDER VARIABLE)
#
# Makes an include directory that holds a link to FOLDER alone, and puts its path in VARIABLE.
function(topple_include_root folder variable)
    string(REPLACE "/" "_" name "${folder}")
    set(root "${PROJECT_BINARY_DIR}/include/${name}")
    get_filename_component(parent "${root}/${folder}" DIRECTORY)
    file(MAKE_DIRECTORY "${parent}")
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${root}/${folder}" SYMBOLIC)
    set(${variable} "${root}" PARENT_SCOPE)
endfunction()

# topple_library([SOURCES a.c b.c] [USES other_library...])
#
# Makes the current folder a library named after its path: common/base is `common_base`. Its headers
# are included by that path, as "common/base/array.h", and only by targets that link it. The include
# directory holds a link to this folder alone, so an #include across a boundary fails the build.
# By default its sources are all the C files in and below the folder, but main.c.
function(topple_library)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "SOURCES;USES")
    file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
    string(REPLACE "/" "_" name "${folder}")
    topple_include_root("${folder}" root)

    if(NOT arg_SOURCES)
        file(GLOB_RECURSE arg_SOURCES CONFIGURE_DEPENDS *.c)
        list(FILTER arg_SOURCES EXCLUDE REGEX "/main\\.c$")
    endif()
    add_library(${name} STATIC ${arg_SOURCES})
    target_include_directories(${name} PUBLIC "${root}")
    target_link_libraries(${name} PUBLIC ${arg_USES})
endfunction()

# topple_test(NAME [SOURCES more.c...] USES library...)
#
# Builds NAME_test.c of the current folder as a cmocka program, which CTest runs as FOLDER/NAME.
function(topple_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
    file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}/tests" "${CMAKE_CURRENT_SOURCE_DIR}")
    string(REPLACE "/" "_" target "${folder}_${name}_test")

    add_executable(${target} ${name}_test.c ${arg_SOURCES})
    set_target_properties(${target} PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
    target_link_libraries(${target} PRIVATE tests_support ${arg_USES})
    add_test(NAME ${folder}/${name} COMMAND ${target})
    set_tests_properties(${folder}/${name} PROPERTIES TIMEOUT ${TOPPLE_TEST_TIMEOUT}
                         ENVIRONMENT "XDG_STATE_HOME=${PROJECT_BINARY_DIR}/tests/state")
endfunction()
