topple_library(SOURCES fixture.c typing.c USES common_protocol tests_desktop)
target_compile_definitions(tests_e2e_client PUBLIC
    TOPPLE_PATH="$<TARGET_FILE:topple>"
    SERVER_PATH="$<TARGET_FILE:topple-server>"
    BOTS_PATH="$<TARGET_FILE:topple-bots>"
    SKITTLE_SCENE="${CMAKE_CURRENT_SOURCE_DIR}/skittle.json"
    TARGET_SCENE="${CMAKE_CURRENT_SOURCE_DIR}/target.json")
add_dependencies(tests_e2e_client topple-server)

topple_test(aiming USES tests_e2e_client)
topple_test(errors USES common_net tests_e2e_client)
topple_test(menu USES tests_e2e_client)
topple_test(own_game USES tests_e2e_client)
topple_test(lab USES client_ui tests_e2e_client)
topple_test(lifetime USES tests_e2e_client)
topple_test(picture USES tests_e2e_client)
