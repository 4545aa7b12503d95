cmake_minimum_required(VERSION 3.20)
project(topple VERSION 0.2.0 LANGUAGES C)

include(cmake/Targets.cmake)
find_package(Threads REQUIRED)

# A project that takes Topple in with add_subdirectory gets the physics, and nothing else.
if(NOT CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
    add_compile_options(-fno-fast-math)  # our options follow the parent's, and overrule them
    include(cmake/Language.cmake)
    add_subdirectory(server/physics EXCLUDE_FROM_ALL)
    return()
endif()

option(TOPPLE_CLIENT "Build the graphical client; needs GLFW, glad and cglm" ON)
option(TOPPLE_IMPORT "Build topple-import; needs Assimp" ${TOPPLE_CLIENT})
option(TOPPLE_TESTS "Build the tests; needs cmocka" ON)
option(TOPPLE_WERROR "Treat compiler warnings as errors" OFF)
option(TOPPLE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(cmake/Language.cmake)
include(cmake/Compiler.cmake)
include(cmake/Embed.cmake)

find_package(PkgConfig REQUIRED)

add_subdirectory(common/base)
add_subdirectory(common/math)
add_subdirectory(common/json)
add_subdirectory(common/protocol)
add_subdirectory(common/geometry)
add_subdirectory(common/system)
add_subdirectory(common/net)

add_subdirectory(server/physics)
add_subdirectory(server/scene)
add_subdirectory(server/game)
add_subdirectory(server/timeline)
add_subdirectory(server/lab)
add_subdirectory(server/replication)
add_subdirectory(server/session)
add_subdirectory(server/host)
add_subdirectory(server/app)

add_subdirectory(client/session)
add_subdirectory(client/connection)
add_subdirectory(client/bot)

if(TOPPLE_CLIENT)
    add_subdirectory(client/settings)
    add_subdirectory(client/render)
    add_subdirectory(client/audio)
    add_subdirectory(client/ui)
    add_subdirectory(client/capture)
    add_subdirectory(client/app)
else()
    message(STATUS "The client is left out of this build; -DTOPPLE_CLIENT=ON adds it")
endif()

if(TOPPLE_IMPORT)
    add_subdirectory(importer)
endif()

if(TOPPLE_TESTS)
    enable_testing()
    add_subdirectory(tests)
else()
    add_subdirectory(tests/soak)
    add_subdirectory(tests/truth)
endif()

include(cmake/Manuals.cmake)
add_subdirectory(packaging)
