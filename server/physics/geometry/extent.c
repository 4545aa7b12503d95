#include "server/physics/geometry/extent.h"

#include "server/physics/geometry/hull.h"

static float length_across(Vec3 v) {
    return sqrtf(v.x * v.x + v.z * v.z);
}

/// Of a shape that is not a hull, along a unit direction in its principal axes.
static float half_width(const Shape *shape, Vec3 direction) {
    if (shape->kind == CYLINDER_SHAPE)
        return shape->half.x * length_across(direction) + shape->half.y * fabsf(direction.y);
    return vec3_dot(shape->half, vec3_abs(direction)) + shape->radius;
}

BvhBox convex_bounds(const Shape *shape, Transform pose) {
    Vec3 x = quat_unrotate(pose.orientation, vec3(1, 0, 0)),
         y = quat_unrotate(pose.orientation, vec3(0, 1, 0)),
         z = quat_unrotate(pose.orientation, vec3(0, 0, 1));
    BvhBox box = {0};
    if (shape->kind == HULL_SHAPE) {
        for (int i = 0; i < shape_hull(shape)->vertex_count; i++) {
            Vec3 vertex = hull_vertex(shape_hull(shape), i);
            vertex = vec3(vec3_dot(x, vertex), vec3_dot(y, vertex), vec3_dot(z, vertex));
            box = (BvhBox){vec3_min(box.low, vertex), vec3_max(box.high, vertex)};
        }
    } else {
        box.high = vec3(half_width(shape, x), half_width(shape, y), half_width(shape, z));
        box.low = vec3_negate(box.high);
    }
    return (BvhBox){vec3_add(box.low, pose.position), vec3_add(box.high, pose.position)};
}

float convex_reach(const Shape *shape, Transform pose) {
    Vec3 centre = quat_unrotate(pose.orientation, pose.position);
    if (shape->kind == CYLINDER_SHAPE)
        return vec3_length(
            vec3(length_across(centre) + shape->half.x, fabsf(centre.y) + shape->half.y, 0));
    if (shape->kind != HULL_SHAPE)
        return vec3_length(vec3_add(vec3_abs(centre), shape->half)) + shape->radius;
    float reach = 0;
    for (int i = 0; i < shape_hull(shape)->vertex_count; i++)
        reach = float_max(reach, vec3_length(vec3_add(centre, hull_vertex(shape_hull(shape), i))));
    return reach;
}
