pkg_check_modules(cglm REQUIRED IMPORTED_TARGET GLOBAL cglm)

# Most systems ship stb as headers alone.
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)

# Both versions of glad have that name, and only the second has --merge.
find_program(GLAD_PROGRAM glad REQUIRED)
execute_process(COMMAND "${GLAD_PROGRAM}" --help OUTPUT_VARIABLE glad_help ERROR_QUIET)
if(NOT glad_help MATCHES "--merge")
    set(wrong_glad "${GLAD_PROGRAM}")
    unset(GLAD_PROGRAM CACHE)
    message(FATAL_ERROR "${wrong_glad} is not glad 2, which the client needs. Install that, as with "
                        "`pipx install glad2`, and put it first in PATH or name it with "
                        "-DGLAD_PROGRAM=FILE. -DTOPPLE_CLIENT=OFF builds the server alone.")
endif()

# Without --reproducible, glad would download the OpenGL registry.
set(glad "${CMAKE_CURRENT_BINARY_DIR}/glad")
add_custom_command(
    OUTPUT "${glad}/src/gl.c" "${glad}/include/glad/gl.h"
    COMMAND "${GLAD_PROGRAM}" --reproducible --quiet --api gl:core=3.3 --extensions= --out-path
            "${glad}" c
    VERBATIM)
add_library(glad STATIC "${glad}/src/gl.c")
target_include_directories(glad SYSTEM PUBLIC "${glad}/include")
target_compile_options(glad PRIVATE -w)

topple_library(USES client_session glad PkgConfig::cglm)
target_include_directories(client_render SYSTEM PUBLIC "${STB_INCLUDE_DIR}")
set_source_files_properties(stb.c PROPERTIES COMPILE_OPTIONS -w)

file(GLOB shaders CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shaders/*")
topple_embed(client_render shader_files FILES ${shaders})
