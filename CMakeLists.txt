cmake_minimum_required(VERSION 3.20)
project(topple VERSION 0.1.0 LANGUAGES C)

option(TOPPLE_CLIENT "Build the graphical client; needs GLFW, glad and cglm" ON)
option(TOPPLE_TESTS "Build the tests; needs cmocka" ON)
option(TOPPLE_WERROR "Treat compiler warnings as errors" OFF)
option(TOPPLE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(cmake/Compiler.cmake)
include(cmake/Embed.cmake)
include(cmake/Targets.cmake)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(common/base)
add_subdirectory(common/math)
add_subdirectory(common/protocol)
add_subdirectory(common/secure)
add_subdirectory(common/io)

add_subdirectory(server/physics)
add_subdirectory(server/game)
add_subdirectory(server/scenes)
add_subdirectory(server/session)
add_subdirectory(server/gate)
add_subdirectory(server/recording)
add_subdirectory(server/app)
add_subdirectory(server/host)

add_subdirectory(client/session)
add_subdirectory(client/gate)
add_subdirectory(client/connection)
add_subdirectory(client/bot)

if(TOPPLE_CLIENT)
    add_subdirectory(client/render)
    add_subdirectory(client/app)
endif()

if(TOPPLE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
