#include "client/render/program.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "common/base/embedded.h"

extern const EmbeddedFiles shader_files;

static const char *source_of(const char *name) {
    if (!name) return "";
    const EmbeddedFile *file = embedded_find(&shader_files, name);
    assert(file);
    return file->text;
}

static bool report_rejection(const char *const files[2], char *log, Error *error) {
    log[strcspn(log, "\n")] = '\0';
    return error_fail(error, "the graphics driver rejects %s (%s); try updating it",
                      files[1] ? files[1] : files[0], log);
}

static bool attach_stage(GLuint program, GLenum stage, const char *const files[2],
                         const Quality *quality, Error *error) {
    char settings[128];
    snprintf(settings, sizeof settings, "#version 330 core\n#define FINE %d\n#define CASCADES %d\n",
             quality->is_fine, quality->cascade_count);
    const char *sources[] = {settings, source_of("frame.glsl"), source_of(files[0]),
                             source_of(files[1])};

    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 4, sources, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    char log[512] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);  // it lasts as long as the program
    return compiled || report_rejection(files, log, error);
}

static bool link_stages(GLuint program, const ProgramFiles *files, Error *error) {
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    char log[512] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || report_rejection(files->fragment, log, error);
}

// GLSL 3.30 cannot state these itself. OpenGL ignores a sampler that the program does not have.
static void bind_shared_inputs(GLuint program) {
    glUseProgram(program);
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Frame"), FRAME_BLOCK_BINDING);
    glUniform1i(glGetUniformLocation(program, "shadow_maps"), SHADOW_TEXTURE_UNIT);
    glUniform1i(glGetUniformLocation(program, "patterns"), NOISE_TEXTURE_UNIT);
}

GLuint program_create(const ProgramFiles *files, const Quality *quality, Error *error) {
    GLuint program = glCreateProgram();
    if (!attach_stage(program, GL_VERTEX_SHADER, files->vertex, quality, error)
        || !attach_stage(program, GL_FRAGMENT_SHADER, files->fragment, quality, error)
        || !link_stages(program, files, error)) {
        glDeleteProgram(program);
        return 0;
    }
    bind_shared_inputs(program);
    return program;
}
