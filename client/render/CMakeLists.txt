pkg_check_modules(cglm REQUIRED IMPORTED_TARGET GLOBAL cglm)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)
find_program(GLAD_PROGRAM glad REQUIRED)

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

topple_library(
    SOURCES looks.c mesh.c multisample.c near_first.c noise.c picture.c program.c quality.c
            renderer.c shadow_maps.c uniforms.c
    USES common_base common_protocol glad PkgConfig::cglm PkgConfig::stb)

file(GLOB shaders CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/shaders/*")
topple_embed(client_render shader_files FILES ${shaders})
