#include "client/render/program.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "common/base/embedded.h"

extern const EmbeddedFiles shader_files;

static const char *source_of(const char *name) {
    const EmbeddedFile *file = embedded_find(&shader_files, name);
    assert(file);
    return file->text;
}

/// One stage's source, in pieces.
typedef struct {
    GLenum kind;
    const char *name;
    GLsizei count;
    const char *texts[3 + STAGE_FILES];
} ShaderStage;

static bool report_rejection(const char *name, char *log, Error *error) {
    log[strcspn(log, "\n")] = '\0';
    return error_fail(error, "the graphics driver rejects %s (%s); try updating it", name, log);
}

static bool attach_stage(GLuint program, const ShaderStage *stage, Error *error) {
    GLuint shader = glCreateShader(stage->kind);
    glShaderSource(shader, stage->count, stage->texts, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    char log[512] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);  // it lasts as long as the program
    return compiled || report_rejection(stage->name, log, error);
}

static bool link_stages(GLuint program, const char *name, Error *error) {
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    char log[512] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || report_rejection(name, log, error);
}

static GLuint build(ShaderStage vertex, ShaderStage fragment, Error *error) {
    GLuint program = glCreateProgram();
    if (attach_stage(program, &vertex, error) && attach_stage(program, &fragment, error)
        && link_stages(program, fragment.name, error))
        return program;
    glDeleteProgram(program);
    return 0;
}

GLuint program_create_standalone(const char *vertex, const char *fragment, Error *error) {
    return build((ShaderStage){GL_VERTEX_SHADER, vertex, 1, {source_of(vertex)}},
                 (ShaderStage){GL_FRAGMENT_SHADER, fragment, 1, {source_of(fragment)}}, error);
}

// GLSL 3.30 cannot state these itself. OpenGL ignores a sampler that the program does not have.
static void bind_shared_inputs(GLuint program) {
    glUseProgram(program);
    GLuint frame = glGetUniformBlockIndex(program, "Frame");
    if (frame != GL_INVALID_INDEX) glUniformBlockBinding(program, frame, FRAME_BLOCK_BINDING);
    glUniform1i(glGetUniformLocation(program, "samples"), SAMPLES_TEXTURE_UNIT);
    glUniform1i(glGetUniformLocation(program, "shadow_maps"), SHADOW_TEXTURE_UNIT);
    glUniform1i(glGetUniformLocation(program, "patterns"), NOISE_TEXTURE_UNIT);
    glUniform1i(glGetUniformLocation(program, "texels"), TEXELS_TEXTURE_UNIT);
}

static ShaderStage stage_of_files(GLenum kind, const char *settings,
                                  const char *const files[STAGE_FILES]) {
    ShaderStage stage = {
        kind,
        NULL,
        3,
        {settings,
         kind == GL_FRAGMENT_SHADER ? "#define IS_FRAGMENT 1\n" : "#define IS_FRAGMENT 0\n",
         source_of("frame.glsl")}};
    for (int i = 0; i < STAGE_FILES && files[i]; i++) {
        stage.name = files[i];
        stage.texts[stage.count++] = source_of(files[i]);
    }
    return stage;
}

GLuint program_create(const ProgramFiles *files, const Quality *quality, bool has_looks,
                      Error *error) {
    char settings[128];
    snprintf(settings, sizeof settings,
             "#version 330 core\n#define FINE %d\n#define CASCADES %d\n#define LOOKS %d\n",
             quality->is_fine, quality->cascade_count, has_looks);
    GLuint program = build(stage_of_files(GL_VERTEX_SHADER, settings, files->vertex),
                           stage_of_files(GL_FRAGMENT_SHADER, settings, files->fragment), error);
    if (program) bind_shared_inputs(program);
    return program;
}
