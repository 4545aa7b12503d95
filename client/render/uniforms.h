// The camera and the sun, as the shaders are given them.
#pragma once

#include "client/render/picture.h"
#include "client/render/quality.h"

/// The square that one shadow map covers, in metres across the sun's light.
typedef struct {
    float x, y, half_width, texel;
} Cascade;

/// Mirrors the block in shaders/frame.glsl, in the std140 layout. Matrices are [column][row].
typedef struct {
    float clip_from_world[4][4], world_from_camera[4][4], sun_from_world[4][4];
    Cascade cascades[MAX_CASCADES];
    float to_sun[4];
    Flash flash;
    float lens[2], screen[2];
    uint32_t has_ground;
    float ground_setback, padding[2];
} FrameUniforms;

/// The picture must be at least a pixel wide and high.
FrameUniforms frame_uniforms(const Picture *picture, const Quality *quality);
