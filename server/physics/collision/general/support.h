// A convex core's furthest point in a direction. The general routines spend most of their time
// here, so it is inline.
#pragma once

#include "server/physics/collision/general/convex.h"
#include "server/physics/simd/float4.h"

/// A point of a core. A cylinder's rim has no vertices, so its ids mean nothing.
typedef struct {
    Vec3 point;
    int id;
} Vertex;

typedef int32_t Int4 __attribute__((vector_size(16)));

/// The best so far in each of four lanes.
typedef struct {
    Float4 height;
    Int4 id;
} Highest;

static inline Highest higher(Highest best, Highest other) {
    Int4 wins = other.height > best.height;
    return (Highest){(Float4)(((Int4)other.height & wins) | ((Int4)best.height & ~wins)),
                     (other.id & wins) | (best.id & ~wins)};
}

static inline Float4 block_heights(const VertexBlock *block, Vec3 direction) {
    return float4_load(block->x) * direction.x + float4_load(block->y) * direction.y
           + float4_load(block->z) * direction.z;
}

/// A tie goes to the lower lane, so never to the last block's padding.
static inline int furthest_vertex(const Hull *hull, Vec3 direction) {
    Int4 ids = {0, 1, 2, 3};
    Highest best = {block_heights(hull->blocks, direction), ids};
    for (int block = 1; 4 * block < hull->vertex_count; block++) {
        ids += 4;
        best = higher(best, (Highest){block_heights(&hull->blocks[block], direction), ids});
    }
    best = higher(best, (Highest){__builtin_shufflevector(best.height, best.height, 1, 1, 3, 3),
                                  __builtin_shufflevector(best.id, best.id, 1, 1, 3, 3)});
    best = higher(best, (Highest){__builtin_shufflevector(best.height, best.height, 2, 2, 2, 2),
                                  __builtin_shufflevector(best.id, best.id, 2, 2, 2, 2)});
    return best.id[0];
}

static inline Vec3 convex_place(const Convex *convex, Vec3 local) {
    return vec3_add(convex->centre, axes_to_world(&convex->axes, local));
}

/// Bit i of the id is set for the negative side of axis i.
static inline Vec3 box_corner(Vec3 half, int id) {
    return vec3(id & 1 ? -half.x : half.x, id & 2 ? -half.y : half.y, id & 4 ? -half.z : half.z);
}

/// The point of an id that convex_support gave.
static inline Vec3 convex_vertex(const Convex *convex, int id) {
    if (convex->kind == MESH_SHAPE) return convex->corners[id];
    return convex_place(convex, convex->hull ? hull_vertex(convex->hull, id)
                                             : box_corner(convex->half, id));
}

static inline Vertex triangle_support(const Vec3 corners[3], Vec3 direction) {
    int id = vec3_dot(corners[1], direction) > vec3_dot(corners[0], direction);
    if (vec3_dot(corners[2], direction) > vec3_dot(corners[id], direction)) id = 2;
    return (Vertex){corners[id], id};
}

static inline Vec3 rim_point(Vec3 half, Vec3 direction) {
    Vec3 outwards = vec3_normalise_or(vec3(direction.x, 0, direction.z), vec3(1, 0, 0));
    return vec3(half.x * outwards.x, direction.y < 0 ? -half.y : half.y, half.x * outwards.z);
}

/// The core's furthest point along `direction`, which may have any length. Not for a plane.
static inline __attribute__((always_inline)) Vertex convex_support(const Convex *convex,
                                                                   Vec3 direction) {
    if (convex->kind == MESH_SHAPE) return triangle_support(convex->corners, direction);
    Vec3 local = axes_to_local(&convex->axes, direction);
    if (convex->hull) {
        int id = furthest_vertex(convex->hull, local);
        return (Vertex){convex_place(convex, hull_vertex(convex->hull, id)), id};
    }
    if (convex->kind == CYLINDER_SHAPE)
        return (Vertex){convex_place(convex, rim_point(convex->half, local)), 0};
    int id = (local.x < 0) | (local.y < 0) << 1 | (local.z < 0) << 2;
    return (Vertex){convex_place(convex, box_corner(convex->half, id)), id};
}

/// Writes the ids of a hull's vertices that are within `reach` metres of its furthest along a unit
/// vector, that one first, and returns how many there are. It may write one more.
int convex_top_vertices(const Convex *convex, Vec3 direction, float reach, uint8_t *ids);

/// m: how far B lies beyond A along a unit vector; negative if they overlap along it.
float convex_gap_along(const Convex *a, const Convex *b, Vec3 normal);

/// A triangle's unit normal, on the side that `direction` points to.
Vec3 triangle_normal(const Convex *triangle, Vec3 direction);
