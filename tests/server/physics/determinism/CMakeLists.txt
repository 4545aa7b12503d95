topple_library(SOURCES reference_world.c USES common_base common_math tests_support topple_physics)
topple_test(same_bits USES tests_server_physics_determinism)

# The rest is for scripts/determinism. `topple-determinism` is the reference world over the library
# with only some of its back ends, since compiling those is most of the script's time.
set(TOPPLE_BACK_ENDS "" CACHE STRING "Back ends in topple-determinism, such as portable;sse2")
option(TOPPLE_EMULATE_AVX512 "Build the avx512 back end over SIMDe, to test it on any CPU" OFF)
mark_as_advanced(TOPPLE_BACK_ENDS TOPPLE_EMULATE_AVX512)
if(NOT TOPPLE_BACK_ENDS)
    return()
endif()

# It links no common_base, so that the build for another CPU needs only that CPU's C library.
add_executable(topple-determinism main.c reference_world.c $<TARGET_OBJECTS:server_physics_core>
               $<TARGET_OBJECTS:server_physics_common>)
target_include_directories(topple-determinism PRIVATE
    $<TARGET_PROPERTY:tests_server_physics_determinism,INCLUDE_DIRECTORIES>
    $<TARGET_PROPERTY:server_physics,INCLUDE_DIRECTORIES>)
target_link_libraries(topple-determinism PRIVATE common_math Threads::Threads)

foreach(name portable sse2 avx2 avx512 neon)
    if(name IN_LIST TOPPLE_BACK_ENDS OR name STREQUAL portable)  # queries use the portable one
        target_sources(topple-determinism PRIVATE $<TARGET_OBJECTS:server_physics_${name}>)
    else()
        # Only to satisfy the linker: the script never asks for this back end.
        target_link_options(topple-determinism PRIVATE LINKER:--defsym=kernels_${name}=0)
    endif()
endforeach()

if(TOPPLE_EMULATE_AVX512)
    target_compile_options(server_physics_avx512 PRIVATE -mno-avx -Wno-psabi)
    target_include_directories(server_physics_avx512 SYSTEM PRIVATE simde)
    target_precompile_headers(server_physics_avx512 PRIVATE <immintrin.h>)
    target_compile_options(server_physics_core PRIVATE "-D__builtin_cpu_supports(feature)=1")
endif()
