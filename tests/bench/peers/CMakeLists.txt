# Other engines behind `sim`. An adapter is built only where a built copy of its engine is at hand.
# The parent folder gets their targets in `peers`.
set(TOPPLE_BOX3D_INCLUDE "" CACHE PATH "The folder that holds box3d/box3d.h")
set(TOPPLE_BOX3D_LIBRARY "" CACHE FILEPATH "A built libbox3d.a")
set(TOPPLE_JOLT_PREFIX "" CACHE PATH "Where a built Jolt Physics was installed")

topple_library(SOURCES sim.c USES server_host)

set(peers)
macro(topple_peer name source)
    add_executable(peer-${name} ${source})
    target_link_libraries(peer-${name} PRIVATE tests_bench_peers ${ARGN})
    list(APPEND peers peer-${name})
endmacro()

if(TOPPLE_BOX3D_INCLUDE OR TOPPLE_BOX3D_LIBRARY)
    if(NOT EXISTS "${TOPPLE_BOX3D_INCLUDE}/box3d/box3d.h" OR NOT EXISTS "${TOPPLE_BOX3D_LIBRARY}")
        message(FATAL_ERROR "Box3D needs TOPPLE_BOX3D_INCLUDE, the folder that holds box3d/box3d.h, "
                            "and TOPPLE_BOX3D_LIBRARY, the path of libbox3d.a")
    endif()
    topple_peer(box3d box3d.c "${TOPPLE_BOX3D_LIBRARY}" Threads::Threads m)
    target_include_directories(peer-box3d SYSTEM PRIVATE "${TOPPLE_BOX3D_INCLUDE}")
    # A library built for link-time optimisation is compiled here.
    target_link_options(peer-box3d PRIVATE -flto=auto)
endif()

pkg_check_modules(bullet QUIET IMPORTED_TARGET bullet)
if(bullet_FOUND OR TOPPLE_JOLT_PREFIX)
    include(CheckLanguage)
    check_language(CXX)
endif()

if(CMAKE_CXX_COMPILER OR TOPPLE_JOLT_PREFIX)
    enable_language(CXX)
    set(CMAKE_CXX_STANDARD 17)
    get_directory_property(options COMPILE_OPTIONS)
    list(FILTER options EXCLUDE REGEX prototypes)  # warnings that only C has
    set_directory_properties(PROPERTIES COMPILE_OPTIONS "${options}")

    if(bullet_FOUND)
        topple_peer(bullet bullet.cpp PkgConfig::bullet)
    endif()
    if(TOPPLE_JOLT_PREFIX)
        find_package(Jolt REQUIRED CONFIG PATHS "${TOPPLE_JOLT_PREFIX}" NO_DEFAULT_PATH)
        topple_peer(jolt jolt.cpp Jolt::Jolt Threads::Threads)
        target_compile_options(peer-jolt PRIVATE -fno-rtti)  # as Jolt is by default
    endif()
endif()

set(peers ${peers} PARENT_SCOPE)
