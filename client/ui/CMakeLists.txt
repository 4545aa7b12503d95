pkg_check_modules(glfw_codes REQUIRED glfw3>=3.3)

topple_library(
    SOURCES canvas.c canvas_renderer.c chat.c dialog.c experiments.c field.c form.c game_page.c
            host_pages.c hud.c join_pages.c
            lab_graphs.c lab_inspector.c lab_keys.c lab_notes.c lab_panels.c lab_time.c menu.c
            name_tags.c round_panels.c settings_pages.c sheets.c standings.c theme.c
            ui.c ui_events.c
    USES client_aim client_lab client_render client_session client_settings client_text common_base)

# GLFW's numbers for keys, and none of its functions.
target_include_directories(client_ui PRIVATE ${glfw_codes_INCLUDE_DIRS})
target_compile_definitions(client_ui PRIVATE GLFW_INCLUDE_NONE)
