# What other projects see of the physics. Nothing here links Topple's own code, or cmocka.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")

foreach(library physics physics_shared)
    add_executable(compatibility_${library}_test physics_0_1_rebuilt.c namesakes.c)
    target_link_libraries(compatibility_${library}_test PRIVATE Topple::${library})
    add_test(NAME compatibility/${library} COMMAND compatibility_${library}_test)
endforeach()

add_executable(compatibility_layout_test layout_1.c)
target_link_libraries(compatibility_layout_test PRIVATE Topple::physics)
target_compile_options(compatibility_layout_test PRIVATE -Wno-missing-field-initializers)
add_test(NAME compatibility/layout COMMAND compatibility_layout_test)

add_test(NAME compatibility/symbols
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/symbols_test.sh" "${CMAKE_NM}"
                 "${PROJECT_SOURCE_DIR}/server/physics/include/topple"
                 $<TARGET_FILE:Topple::physics> $<TARGET_FILE:Topple::physics_shared>)

add_executable(example_tower "${PROJECT_SOURCE_DIR}/examples/tower.c")
target_link_libraries(example_tower PRIVATE Topple::physics)
add_test(NAME compatibility/example COMMAND example_tower)

add_executable(example_game "${PROJECT_SOURCE_DIR}/examples/game.c")
target_link_libraries(example_game PRIVATE Topple::physics)
add_test(NAME compatibility/game COMMAND example_game)
set_tests_properties(compatibility/game PROPERTIES PASS_REGULAR_EXPRESSION
    "pushes the door.*swings open.*lets go.*sets off the lift.*has shut.*arrives.*takes the coin")
