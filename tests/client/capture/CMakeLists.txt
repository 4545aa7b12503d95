topple_library(SOURCES files.c stb_image.c USES client_capture tests_desktop tests_support)
set_source_files_properties(stb_image.c PROPERTIES COMPILE_OPTIONS -w)

topple_test(parts USES client_capture)
topple_test(capture USES tests_client_capture)
topple_test(render USES tests_client_capture)
target_compile_definitions(client_capture_render_test PRIVATE
    TOPPLE_PATH="$<TARGET_FILE:topple>"
    RECORDING="${PROJECT_SOURCE_DIR}/tests/server/timeline/recording/format1.topple")
add_dependencies(client_capture_render_test topple)
if(TOPPLE_SANITIZE)
    target_sources(client_capture_capture_test PRIVATE
                   "${PROJECT_SOURCE_DIR}/cmake/keep_drivers.c")
endif()
