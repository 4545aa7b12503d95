// Shader programs, built from the files of shaders/ that are compiled in.
#pragma once

#include <glad/gl.h>

#include "client/render/quality.h"
#include "common/base/error.h"

/// Where every program looks for what they share.
enum { FRAME_BLOCK_BINDING = 0 };
enum { SHADOW_TEXTURE_UNIT = 0, NOISE_TEXTURE_UNIT = 1, SAMPLES_TEXTURE_UNIT = 2 };

/// Each stage's files, in the order in which they follow frame.glsl. Those at the end may be NULL.
typedef struct {
    const char *vertex[3], *fragment[3];
} ProgramFiles;

/// Builds a program from two whole GLSL texts, each with its own #version. `name` is for the error.
/// Returns 0 when the driver rejects it.
GLuint program_create_from_text(const char *name, const char *vertex, const char *fragment,
                                Error *error);

/// Returns 0 when the driver rejects it.
GLuint program_create(const ProgramFiles *files, const Quality *quality, Error *error);
