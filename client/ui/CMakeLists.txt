pkg_check_modules(glfw_codes REQUIRED glfw3>=3.3)
pkg_check_modules(freetype REQUIRED IMPORTED_TARGET freetype2)
pkg_check_modules(fontconfig REQUIRED IMPORTED_TARGET GLOBAL fontconfig)

topple_library(USES client_render client_settings)
target_link_libraries(client_ui PRIVATE PkgConfig::freetype PkgConfig::fontconfig)

# GLFW's numbers for keys, and none of its functions.
target_include_directories(client_ui PRIVATE ${glfw_codes_INCLUDE_DIRS})
target_compile_definitions(client_ui PRIVATE GLFW_INCLUDE_NONE)
