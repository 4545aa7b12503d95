pkg_check_modules(glfw REQUIRED IMPORTED_TARGET GLOBAL glfw3>=3.3)

topple_library(USES client_audio client_capture client_connection client_ui PkgConfig::glfw)
target_compile_definitions(client_app PUBLIC GLFW_INCLUDE_NONE)
if(TOPPLE_SANITIZE)
    target_sources(client_app INTERFACE "${PROJECT_SOURCE_DIR}/cmake/keep_drivers.c")
endif()

add_executable(topple main.c)
target_link_libraries(topple PRIVATE client_app)
add_dependencies(topple topple-server topple-bots)
