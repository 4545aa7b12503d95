topple_test(renderer USES client_render tests_common_geometry tests_desktop)
topple_test(surfaces USES client_render tests_common_geometry)
if(TOPPLE_SANITIZE)
    target_sources(client_render_renderer_test PRIVATE
                   "${PROJECT_SOURCE_DIR}/cmake/keep_drivers.c")
endif()
