topple_test(renderer USES client_render tests_desktop)
if(TOPPLE_SANITIZE)
    target_sources(client_render_renderer_test PRIVATE
                   "${PROJECT_SOURCE_DIR}/cmake/keep_drivers.c")
endif()
