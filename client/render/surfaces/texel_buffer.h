// The GPU's copy of a picture's surfaces, as a buffer texture.
#pragma once

#include <glad/gl.h>

#include "client/render/surfaces/surfaces.h"

/// All zeroes is none yet.
typedef struct {
    GLuint buffer, texture;
    uint64_t serial;  // of the surfaces
    size_t capacity, texel_count, change_count;
} TexelBuffer;

/// Sends what it lacks, and leaves the texture bound to the active unit. NULL frees it.
void texel_buffer_follow(TexelBuffer *copy, const Surfaces *surfaces);
