#include "client/ui/widgets/canvas_renderer.h"

#include "client/render/program.h"
#include "common/base/memory.h"

enum { ATLAS_TEXTURE_UNIT = 7 };

struct CanvasRenderer {
    GLuint program, vertex_array, quads, atlas;
    GLint canvas_size;
    uint64_t atlas_version;
};

static void describe_input(GLuint location, GLint count, GLenum type, size_t offset) {
    glEnableVertexAttribArray(location);
    glVertexAttribDivisor(location, 1);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer
    glVertexAttribPointer(location, count, type, type != GL_FLOAT, sizeof(Quad), (void *)offset);
}

static void bind_atlas(const CanvasRenderer *renderer) {
    glActiveTexture(GL_TEXTURE0 + ATLAS_TEXTURE_UNIT);
    glBindTexture(GL_TEXTURE_2D, renderer->atlas);
}

CanvasRenderer *canvas_renderer_create(Error *error) {
    GLuint program = program_create_standalone("canvas.vert", "canvas.frag", error);
    if (!program) return NULL;
    CanvasRenderer *renderer = memory_allocate(1, sizeof *renderer);
    renderer->program = program;
    renderer->canvas_size = glGetUniformLocation(program, "canvas_size");
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "atlas"), ATLAS_TEXTURE_UNIT);

    glGenVertexArrays(1, &renderer->vertex_array);
    glGenBuffers(1, &renderer->quads);
    glBindVertexArray(renderer->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->quads);
    describe_input(0, 4, GL_FLOAT, offsetof(Quad, x));
    describe_input(1, 4, GL_FLOAT, offsetof(Quad, cosine));
    describe_input(2, 2, GL_FLOAT, offsetof(Quad, atlas_x));
    describe_input(3, 4, GL_UNSIGNED_BYTE, offsetof(Quad, colour));

    glGenTextures(1, &renderer->atlas);
    bind_atlas(renderer);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, ATLAS_SIZE, ATLAS_SIZE, 0, GL_RED, GL_UNSIGNED_BYTE,
                 NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return renderer;
}

void canvas_renderer_destroy(CanvasRenderer *renderer) {
    if (!renderer) return;
    glDeleteProgram(renderer->program);
    glDeleteVertexArrays(1, &renderer->vertex_array);
    glDeleteBuffers(1, &renderer->quads);
    glDeleteTextures(1, &renderer->atlas);
    free(renderer);
}

static void upload(CanvasRenderer *renderer, const Canvas *canvas) {
    Atlas atlas = fonts_atlas(canvas->fonts);
    bind_atlas(renderer);
    if (atlas.version != renderer->atlas_version)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, ATLAS_SIZE, atlas.rows_used, GL_RED,
                        GL_UNSIGNED_BYTE, atlas.pixels);
    renderer->atlas_version = atlas.version;

    glBindBuffer(GL_ARRAY_BUFFER, renderer->quads);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(canvas->quads.count * sizeof(Quad)),
                 canvas->quads.items, GL_STREAM_DRAW);
}

void canvas_renderer_draw(CanvasRenderer *renderer, const Canvas *canvas) {
    if (canvas->pixel_width <= 0 || canvas->pixel_height <= 0 || canvas->quads.count == 0) return;
    upload(renderer, canvas);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glViewport(0, 0, canvas->pixel_width, canvas->pixel_height);
    glUseProgram(renderer->program);
    glUniform2f(renderer->canvas_size, (float)canvas->pixel_width, (float)canvas->pixel_height);
    glBindVertexArray(renderer->vertex_array);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)canvas->quads.count);
}
