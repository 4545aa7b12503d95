pkg_check_modules(glfw_for_ui REQUIRED IMPORTED_TARGET glfw3>=3.3)
add_compile_definitions(GLFW_INCLUDE_NONE)

topple_library(SOURCES player.c USES client_ui tests_support PkgConfig::glfw_for_ui)

topple_test(hud USES tests_client_ui)
topple_test(lab_panels USES tests_client_ui)
topple_test(menu USES tests_client_ui)
topple_test(canvas_renderer USES client_ui tests_desktop)
if(TOPPLE_SANITIZE)
    target_sources(client_ui_canvas_renderer_test PRIVATE "${PROJECT_SOURCE_DIR}/cmake/keep_drivers.c")
endif()
