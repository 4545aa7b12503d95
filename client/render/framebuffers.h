// What the renderer draws into before the picture reaches its target.
#pragma once

#include <glad/gl.h>
#include <stdbool.h>

#include "client/render/quality.h"

/// Several samples to a pixel, so that the window needs none. All zeroes is none.
typedef struct {
    GLuint framebuffer, colour_texture, depth;
    int width, height, samples;
    bool is_usable;
} Multisample;

/// Makes it anew if its size differs, with as many of `samples` as the driver has, and leaves its
/// texture bound to the active unit. Returns false if the driver cannot make it.
bool multisample_fit(Multisample *target, int width, int height, int samples);

void multisample_destroy(Multisample *target);

/// What the sun sees: one depth map for each cascade, in the layers of one texture.
typedef struct {
    GLuint texture;
    GLuint framebuffers[MAX_CASCADES];
} ShadowMaps;

/// Leaves the texture bound to the active unit.
ShadowMaps shadow_maps_create(const Quality *quality);

void shadow_maps_destroy(ShadowMaps *maps);
