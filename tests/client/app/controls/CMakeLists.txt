pkg_check_modules(glfw_for_controls REQUIRED IMPORTED_TARGET glfw3>=3.3)
add_compile_definitions(GLFW_INCLUDE_NONE)

topple_test(camera USES client_app tests_common_geometry)
topple_test(input USES client_app PkgConfig::glfw_for_controls)
topple_test(player_controller USES client_app server_scene tests_common_geometry tests_network tests_server_game)
