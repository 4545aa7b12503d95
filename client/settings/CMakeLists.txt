pkg_check_modules(glfw_codes REQUIRED glfw3>=3.3)

topple_library(
    SOURCES keys.c preferences.c settings_file.c settings_json.c small_file.c
    USES common_base common_io common_json common_protocol)

# GLFW's numbers for keys, and none of its functions.
target_include_directories(client_settings PRIVATE ${glfw_codes_INCLUDE_DIRS})
target_compile_definitions(client_settings PRIVATE GLFW_INCLUDE_NONE)
