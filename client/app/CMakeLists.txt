pkg_check_modules(glfw REQUIRED IMPORTED_TARGET GLOBAL glfw3>=3.3)

topple_library(
    SOURCES app.c backdrop.c events.c lan_list.c last_game.c manual.c news.c options.c
            own_game.c painter.c play.c requests.c scene_list.c title.c window.c
    USES client_controls client_effects client_film client_lab client_render client_settings
         client_sound client_ui client_visit common_base common_discovery common_io PkgConfig::glfw)
target_compile_definitions(client_app PUBLIC GLFW_INCLUDE_NONE)
if(TOPPLE_SANITIZE)
    target_sources(client_app INTERFACE keep_drivers.c)
endif()

add_executable(topple main.c)
target_link_libraries(topple PRIVATE client_app)
add_dependencies(topple topple-server topple-bots)
