pkg_check_modules(glfw REQUIRED IMPORTED_TARGET GLOBAL glfw3>=3.3)

topple_library(
    SOURCES app.c backdrop.c camera.c catalogue.c cues.c events.c input.c invitation.c lab.c
            link.c local_server.c manual.c nearby.c news.c options.c painter.c pilot.c play.c
            preferences.c rejoin.c requests.c title.c visit.c window.c
    USES client_connection client_effects client_film client_render client_settings client_sound client_ui
         common_base common_discovery common_io PkgConfig::glfw Threads::Threads)
target_compile_definitions(client_app PUBLIC GLFW_INCLUDE_NONE)
if(TOPPLE_SANITIZE)
    target_sources(client_app INTERFACE keep_drivers.c)
endif()

add_executable(topple main.c)
target_link_libraries(topple PRIVATE client_app)
add_dependencies(topple topple-server topple-bots)
