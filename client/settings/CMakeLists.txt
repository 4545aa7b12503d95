pkg_check_modules(glfw_codes REQUIRED glfw3>=3.3)

topple_library(USES common_json common_system)

# GLFW's numbers for keys, and none of its functions.
target_include_directories(client_settings PRIVATE ${glfw_codes_INCLUDE_DIRS})
target_compile_definitions(client_settings PRIVATE GLFW_INCLUDE_NONE)
