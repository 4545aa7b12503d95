// The triangles of a hull or a mesh, by their corners.
#pragma once

#include "common/protocol/shape_table.h"

/// The cosine of 35 degrees. Faces that meet at more than that have a sharp edge between them, and
/// the others are taken for one curved surface.
#define CREASE_COSINE 0.819f

typedef struct {
    Vec3 corners[3];  // anticlockwise as seen from the front
} Triangle;

static inline Triangle shape_triangle(const ShapeData *shape, uint32_t index) {
    const uint32_t *vertex = shape->triangles.items[index].vertex;
    const Vec3 *vertices = shape->vertices.items;
    return (Triangle){{vertices[vertex[0]], vertices[vertex[1]], vertices[vertex[2]]}};
}

/// Along its normal, and twice its area in length.
static inline Vec3 triangle_front(const Vec3 corners[3]) {
    return vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
}

/// Zero for one with no area.
static inline Vec3 triangle_normal(const Vec3 corners[3]) {
    return vec3_normalise_or(triangle_front(corners), vec3(0, 0, 0));
}
