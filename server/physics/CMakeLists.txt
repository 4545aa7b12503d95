# The library's own headers are seen by `server_physics`, which only its tests link.
# Everyone else links `topple_physics`, and sees the public header alone.
topple_library(
    SOURCES arrays.c backends.c backstop.c bodies.c body.c broad_phase.c copy.c definitions.c
            effort.c events.c impacts.c inspection.c islands.c motion.c narrow_phase.c packing.c pairs.c pool.c
            posing.c queries.c seams.c sleep.c solver.c step.c strike.c surplus.c tree.c tuning.c
            warm_start.c world.c
    USES common_base common_math Threads::Threads)
target_include_directories(server_physics PUBLIC include)

add_library(topple_physics INTERFACE)
target_include_directories(topple_physics INTERFACE include)
target_link_libraries(topple_physics INTERFACE $<LINK_ONLY:server_physics>)

# topple_kernels(NAME [compiler flags...]) compiles the kernels over simd/NAME.h.
function(topple_kernels name)
    set(target server_physics_${name})
    add_library(${target} OBJECT
        collide/box_box.c collide/box_capsule.c collide/box_sphere.c collide/capsule_capsule.c
        collide/ground_box.c collide/ground_round.c collide/round_sphere.c
        wide/contacts.c wide/flight.c wide/integrate.c wide/kernels.c wide/manifold.c wide/move.c
        wide/prepare.c wide/search.c wide/solve.c wide/stops.c wide/sweep.c)
    target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:server_physics,INCLUDE_DIRECTORIES>)
    target_compile_definitions(${target} PRIVATE
        SIMD_HEADER="server/physics/simd/${name}.h" SIMD_SUFFIX=${name})
    target_compile_options(${target} PRIVATE ${ARGN})
    target_sources(server_physics PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

topple_kernels(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
    topple_kernels(sse2)
    topple_kernels(avx2 -mavx2)
    topple_kernels(avx512 -mavx512f)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    topple_kernels(neon)
endif()
