#include "server/physics/collision/general/support.h"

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
