// What the sun sees: one depth map for each cascade, in the layers of one texture.
#pragma once

#include <glad/gl.h>

#include "client/render/quality.h"

typedef struct {
    GLuint texture;
    GLuint framebuffers[MAX_CASCADES];
} ShadowMaps;

/// Leaves the texture bound to the active unit.
ShadowMaps shadow_maps_create(const Quality *quality);

void shadow_maps_destroy(ShadowMaps *maps);
