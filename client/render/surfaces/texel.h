// The triangles of hulls and meshes, as the GPU reads them: see shaders/surface.glsl.
#pragma once

#include <stdint.h>

#include "common/math/vec3.h"

enum { WORN_EDGES = 4 };

/// Each corner of a triangle has one of the first kind, and for a hull also one of the second.
typedef union {
    struct {
        Vec3 position;
        uint32_t normal;  // see texel_pack_normal
    };
    float to_edges[WORN_EDGES];  // m, to the lines of the sharp edges that are nearest its triangle
} Texel;

/// Ten bits to each axis of a unit vector, from the lowest.
static inline uint32_t texel_pack_normal(Vec3 normal) {
    Vec3 steps = vec3_add_scaled(vec3(511.5f, 511.5f, 511.5f), normal, 511);
    return (uint32_t)steps.x | (uint32_t)steps.y << 10 | (uint32_t)steps.z << 20;
}
