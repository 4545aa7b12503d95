# Another project, which builds the examples in C and C++ against each form of the library.
# With TOPPLE_SOURCE it takes in that source tree, and without it finds an installed Topple.
cmake_minimum_required(VERSION 3.20)
project(consumer LANGUAGES C CXX)

set(EXAMPLES "" CACHE PATH "The folder that holds tower.c and tower.cpp")
set(TOPPLE_SOURCE "" CACHE PATH "A clone of Topple")

function(describe_settings variable)
    get_directory_property(options COMPILE_OPTIONS)
    get_directory_property(definitions COMPILE_DEFINITIONS)
    set(${variable} "${CMAKE_BUILD_TYPE}, ${CMAKE_C_FLAGS}, ${CMAKE_C_STANDARD}, ${options}, \
${definitions}, ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}, ${BUILD_SHARED_LIBS}" PARENT_SCOPE)
endfunction()

describe_settings(before)
if(TOPPLE_SOURCE)
    add_library(common_base INTERFACE)  # a name that Topple's own build has
    add_subdirectory("${TOPPLE_SOURCE}" topple)
else()
    find_package(Topple 0.1 REQUIRED)
endif()
describe_settings(after)
if(NOT before STREQUAL after)
    message(FATAL_ERROR "Topple changed this project's settings from (${before}) to (${after})")
endif()

foreach(language c cpp)
    add_library(${language} OBJECT "${EXAMPLES}/tower.${language}")
    target_link_libraries(${language} PRIVATE Topple::physics)
    target_compile_options(${language} PRIVATE -Wall -Wextra -Wpedantic -Werror)
    foreach(library physics physics_shared)
        add_executable(tower-${language}-${library} $<TARGET_OBJECTS:${language}>)
        target_link_libraries(tower-${language}-${library} PRIVATE Topple::${library})
    endforeach()
endforeach()
set_target_properties(c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
set_target_properties(cpp PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF)
