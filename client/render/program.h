// Shader programs, built from the files of shaders/ that are compiled in.
#pragma once

#include <glad/gl.h>

#include "client/render/quality.h"
#include "common/base/error.h"

/// Where every program looks for what they share.
enum { FRAME_BLOCK_BINDING = 0 };
enum { SHADOW_TEXTURE_UNIT, NOISE_TEXTURE_UNIT, SAMPLES_TEXTURE_UNIT, TEXELS_TEXTURE_UNIT };

enum { STAGE_FILES = 6 };

/// Each stage's files, in the order in which they follow frame.glsl. Those at the end may be NULL.
typedef struct {
    const char *vertex[STAGE_FILES], *fragment[STAGE_FILES];
} ProgramFiles;

/// From two files that have their own #version, and share nothing. Returns 0 as program_create
/// does.
GLuint program_create_standalone(const char *vertex, const char *fragment, Error *error);

/// With `has_looks`, it draws materials. Returns 0 when the driver rejects it.
GLuint program_create(const ProgramFiles *files, const Quality *quality, bool has_looks,
                      Error *error);
