#include "server/physics/collision/general/convex.h"

#include "server/physics/solver/float4.h"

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

static inline Vec3 place(const Convex *convex, Vec3 local) {
    return vec3_add(convex->centre, axes_to_world(&convex->axes, local));
}

/// Bit i of the id is set for the negative side of axis i.
static inline Vec3 box_corner(Vec3 half, int id) {
    return vec3(id & 1 ? -half.x : half.x, id & 2 ? -half.y : half.y, id & 4 ? -half.z : half.z);
}

Vec3 convex_vertex(const Convex *convex, int id) {
    if (convex->kind == MESH_SHAPE) return convex->corners[id];
    return place(convex,
                 convex->hull ? hull_vertex(convex->hull, id) : box_corner(convex->half, id));
}

static Vertex triangle_support(const Vec3 corners[3], Vec3 direction) {
    int id = vec3_dot(corners[1], direction) > vec3_dot(corners[0], direction);
    if (vec3_dot(corners[2], direction) > vec3_dot(corners[id], direction)) id = 2;
    return (Vertex){corners[id], id};
}

static Vec3 rim_point(Vec3 half, Vec3 direction) {
    Vec3 outwards = vec3_normalise_or(vec3(direction.x, 0, direction.z), vec3(1, 0, 0));
    return vec3(half.x * outwards.x, direction.y < 0 ? -half.y : half.y, half.x * outwards.z);
}

Vertex convex_support(const Convex *convex, Vec3 direction) {
    if (convex->kind == MESH_SHAPE) return triangle_support(convex->corners, direction);
    Vec3 local = axes_to_local(&convex->axes, direction);
    if (convex->hull) {
        int id = furthest_vertex(convex->hull, local);
        return (Vertex){place(convex, hull_vertex(convex->hull, id)), id};
    }
    if (convex->kind == CYLINDER_SHAPE)
        return (Vertex){place(convex, rim_point(convex->half, local)), 0};
    int id = (local.x < 0) | (local.y < 0) << 1 | (local.z < 0) << 2;
    return (Vertex){place(convex, box_corner(convex->half, id)), id};
}

int convex_top_vertices(const Convex *convex, Vec3 direction, float reach, uint8_t *ids) {
    const Hull *hull = convex->hull;
    const Vec3 local = axes_to_local(&convex->axes, direction);
    float heights[TP_MAX_HULL_VERTICES + 1];
    for (int first = 0; first < hull->vertex_count; first += 4) {
        Float4 four = block_heights(&hull->blocks[first / 4], local);
        memcpy(&heights[first], &four, sizeof four);
    }
    const int top = furthest_vertex(hull, local);
    const float lowest = heights[top] - reach;
    heights[top] = -INFINITY;
    ids[0] = (uint8_t)top;
    int count = 1;
    for (int id = 0; id < hull->vertex_count; id++) {
        ids[count] = (uint8_t)id;
        count += heights[id] > lowest;
    }
    return count;
}

float convex_gap_along(const Convex *a, const Convex *b, Vec3 normal) {
    Vec3 from = a->kind == PLANE_SHAPE ? a->centre : convex_support(a, normal).point,
         to = convex_support(b, vec3_negate(normal)).point;
    return vec3_dot(vec3_sub(to, from), normal) - a->radius - b->radius;
}

/// In doubles, for a sliver's sake.
Vec3 triangle_normal(const Convex *triangle, Vec3 direction) {
    Double3 first = double3_from(triangle->corners[0]);
    Double3 across = double3_cross(double3_sub(double3_from(triangle->corners[1]), first),
                                   double3_sub(double3_from(triangle->corners[2]), first));
    double length = double3_length(across);
    if (length == 0) return vec3_normalise_or(direction, vec3(0, 1, 0));
    Vec3 normal = double3_round(double3_scale(across, 1 / length));
    return vec3_dot(normal, direction) < 0 ? vec3_negate(normal) : normal;
}
