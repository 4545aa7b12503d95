# The physics is compiled once, and its objects go into these:
#
#   Topple::physics, Topple::physics_shared   for other projects; only tp_ symbols are global
#   topple_physics                            for Topple's own code, which sees the public header
#   server_physics                            for the tests that look inside

topple_include_root(server/physics own_headers)
topple_include_root(common/base base_headers)
topple_include_root(common/math math_headers)
set(public_headers "${CMAKE_CURRENT_SOURCE_DIR}/include")
set(headers "${own_headers}" "${public_headers}" "${base_headers}" "${math_headers}")

# topple_physics_part(TARGET source...) compiles objects that any of the libraries can hold.
function(topple_physics_part target)
    add_library(${target} OBJECT ${ARGN})
    target_include_directories(${target} BEFORE PRIVATE ${headers})
    target_link_libraries(${target} PRIVATE Threads::Threads)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
                          INTERPROCEDURAL_OPTIMIZATION OFF C_VISIBILITY_PRESET default)
    # The first keeps the inlining of a program's code. objcopy cannot hide symbols from LTO.
    target_compile_options(${target} PRIVATE -fno-semantic-interposition -fno-lto)
endfunction()

file(GLOB core_sources CONFIGURE_DEPENDS *.c api/*.c bonds/*.c collision/*.c
     collision/general/*.c dynamics/*.c geometry/*.c solver/*.c)
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS wide/*.c)

topple_physics_part(server_physics_core ${core_sources})
set(objects $<TARGET_OBJECTS:server_physics_core>)
set(parts server_physics_core)

# topple_kernels(NAME [compiler flags...]) compiles the kernels over simd/NAME.h.
macro(topple_kernels name)
    topple_physics_part(server_physics_${name} ${kernel_sources})
    target_compile_definitions(server_physics_${name} PRIVATE
        SIMD_HEADER="server/physics/simd/${name}.h" SIMD_SUFFIX=${name})
    target_compile_options(server_physics_${name} PRIVATE ${ARGN})
    list(APPEND objects $<TARGET_OBJECTS:server_physics_${name}>)
    list(APPEND parts server_physics_${name})
endmacro()

topple_kernels(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
    topple_kernels(sse2)
    topple_kernels(avx2 -mavx2)
    topple_kernels(avx512 -mavx512f)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    topple_kernels(neon)
endif()

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
    add_library(server_physics STATIC ${objects})
    set_target_properties(server_physics PROPERTIES LINKER_LANGUAGE C)
    target_include_directories(server_physics PUBLIC "${own_headers}" "${public_headers}")
    target_link_libraries(server_physics PUBLIC common_base common_math Threads::Threads)

    add_library(topple_physics INTERFACE)
    target_include_directories(topple_physics INTERFACE "${public_headers}")
    target_link_libraries(topple_physics INTERFACE $<LINK_ONLY:server_physics>)
endif()

# Other projects get one object, with what the physics uses of common/ inside it. Linking the parts
# first lets every name but the public ones be made local, so none clashes with a program's own.
topple_physics_part(server_physics_common
    ../../common/base/array.c ../../common/base/memory.c ../../common/math/scalar.c)
list(APPEND objects $<TARGET_OBJECTS:server_physics_common>)

set(sealed "${CMAKE_CURRENT_BINARY_DIR}/topple-physics-$<CONFIG>.o")
add_custom_command(
    OUTPUT "${sealed}"
    COMMAND "${CMAKE_LINKER}" -r -o "${sealed}.open" ${objects}
    COMMAND "${CMAKE_OBJCOPY}" --wildcard --keep-global-symbol=tp_* "${sealed}.open" "${sealed}"
    DEPENDS ${objects}
    COMMENT "Hiding all of the physics but its tp_ symbols"
    COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(server_physics_sealed DEPENDS "${sealed}")
add_dependencies(server_physics_sealed ${parts} server_physics_common)

# topple_public_library(TARGET STATIC|SHARED NAME) is known to other projects as Topple::NAME.
function(topple_public_library target kind name)
    add_library(${target} ${kind} "${sealed}")
    add_library(Topple::${name} ALIAS ${target})
    add_dependencies(${target} server_physics_sealed)
    set_target_properties(${target} PROPERTIES
                          OUTPUT_NAME topple-physics EXPORT_NAME ${name} LINKER_LANGUAGE C)
    target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${public_headers}>")
    target_link_libraries(${target} PRIVATE Threads::Threads m)
endfunction()

topple_public_library(topple_physics_static STATIC physics)
topple_public_library(topple_physics_shared SHARED physics_shared)

# SOVERSION rises, and the Debian package's name with it, only if a struct's layout must change.
set_target_properties(topple_physics_shared PROPERTIES VERSION 1.${PROJECT_VERSION}
                      SOVERSION 1)
