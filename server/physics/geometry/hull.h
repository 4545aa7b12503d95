// A convex hull, laid out for collision.
#pragma once

#include <stdalign.h>

#include "server/physics/geometry/shape.h"

typedef struct {
    Vec3 normal;            // outwards
    uint16_t first, count;  // its run of `corners`, anticlockwise as seen from outside
} HullFace;

/// Four vertices, for finding the furthest with SIMD. The last block repeats the last vertex.
typedef struct {
    alignas(16) float x[4], y[4], z[4];
} VertexBlock;

/// About its centre of mass and along its principal axes. Faces that are coplanar to rounding are
/// one convex polygon, whose corners may so be up to half a millimetre out of one plane.
typedef struct {
    int vertex_count, face_count;
    const VertexBlock *blocks;
    const HullFace *faces;
    const uint8_t *corners;          // vertex indices
    const uint16_t *first_adjacent;  // by vertex, and one more: its run of `adjacent`
    const uint16_t *adjacent;        // the faces that meet at it
} Hull;

/// Its arrays follow it, in the same allocation.
typedef struct {
    tp_geometry geometry;
    Hull hull;
    const tp_vec3 *vertices;       // as they were given, in the same order as the hull's
    const tp_triangle *triangles;  // 2 * vertex_count - 4
} HullGeometry;

static inline const Hull *shape_hull(const Shape *shape) {
    return &((const HullGeometry *)shape->geometry)->hull;
}

static inline Vec3 hull_vertex(const Hull *hull, int index) {
    const VertexBlock *block = &hull->blocks[(unsigned)index / 4];
    unsigned lane = (unsigned)index % 4;
    return vec3(block->x[lane], block->y[lane], block->z[lane]);
}

/// Coordinates must be within TP_MAX_STATIC_SIZE. Returns NULL if the points are too thin.
tp_geometry *hull_create(const tp_vec3 *points, size_t count);
