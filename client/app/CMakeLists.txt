pkg_check_modules(glfw REQUIRED IMPORTED_TARGET GLOBAL glfw3>=3.3)

topple_library(
    SOURCES camera.c child.c input.c invitation.c link.c local_server.c notices.c options.c
            play.c window.c
    USES client_connection client_render common_base common_io PkgConfig::glfw Threads::Threads)
target_compile_definitions(client_app PUBLIC GLFW_INCLUDE_NONE)
if(TOPPLE_SANITIZE)
    target_sources(client_app INTERFACE keep_drivers.c)
endif()

add_executable(topple main.c)
target_link_libraries(topple PRIVATE client_app)
add_dependencies(topple topple-server)
