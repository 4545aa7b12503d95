topple_library(
    SOURCES duel.c file_targets.c hull_target.c packet_targets.c shape_target.c targets.c
    USES client_connection server_session server_scene tests_server_timeline_recording
         tests_admission tests_server_physics_geometry)
topple_embed(tests_fuzz scene_seeds FILES ../server/scene/format1.json ../server/scene/as_typed.json
                                          ../server/scene/format1_every_key.json
                                          ../server/scene/format1_groups.json
                                          ../server/scene/format1_machines.json
                                          ../server/scene/format1_masonry.json
                                          ../server/scene/format1_ruin.json
                                          ../server/scene/format1_shapes.json)
target_link_options(tests_fuzz INTERFACE LINKER:--wrap=terrain_create)

topple_test(targets USES tests_fuzz)
target_compile_definitions(fuzz_targets_test PRIVATE
                           FINDINGS_PATH="${CMAKE_CURRENT_SOURCE_DIR}/findings")

add_executable(topple-fuzz-seeds seeds_main.c)
target_link_libraries(topple-fuzz-seeds PRIVATE tests_fuzz)

option(TOPPLE_FUZZ "Link the fuzzers with libFuzzer, as scripts/fuzz does; needs clang" OFF)
mark_as_advanced(TOPPLE_FUZZ)

foreach(name server client shapes scene recording hull)
    add_library(fuzz_${name}_entry OBJECT entry.c)
    target_compile_definitions(fuzz_${name}_entry PRIVATE FUZZ_TARGET=fuzz_${name})
    target_link_libraries(fuzz_${name}_entry PUBLIC tests_fuzz)
    if(TOPPLE_FUZZ)
        add_executable(topple-fuzz-${name})
        target_link_libraries(topple-fuzz-${name} PRIVATE fuzz_${name}_entry)
        target_link_options(topple-fuzz-${name} PRIVATE -fsanitize=fuzzer)
    endif()
endforeach()
