// Any convex shape, as the general routines see it: a core, grown by a radius, that can say which
// of its points lies furthest in a direction.
#pragma once

#include "server/physics/geometry/double3.h"
#include "server/physics/geometry/hull.h"
#include "server/physics/geometry/shape.h"

/// Three orthogonal unit vectors: the columns of a rotation matrix.
typedef struct {
    Vec3 axis[3];
} Axes;

static inline Axes axes_from_quat(Quat q) {
    float x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    float xx = q.x * x2, yy = q.y * y2, zz = q.z * z2, xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
    float wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
    return (Axes){{{1 - (yy + zz), xy + wz, xz - wy},
                   {xy - wz, 1 - (xx + zz), yz + wx},
                   {xz + wy, yz - wx, 1 - (xx + yy)}}};
}

static inline Vec3 axes_to_local(const Axes *axes, Vec3 v) {
    return vec3(vec3_dot(axes->axis[0], v), vec3_dot(axes->axis[1], v), vec3_dot(axes->axis[2], v));
}

static inline Vec3 axes_to_world(const Axes *axes, Vec3 v) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(axes->axis[0], v.x), axes->axis[1], v.y),
                           axes->axis[2], v.z);
}

typedef struct {
    ShapeType kind;  // a MESH_SHAPE is one triangle, and a PLANE_SHAPE faces up
    Vec3 centre;
    union {
        Axes axes;
        Vec3 corners[3];  // of a triangle
    };
    Vec3 half;  // as a Shape's
    float radius;
    const Hull *hull;
} Convex;

static inline bool convex_is_curved(const Convex *convex) {
    return convex->radius > 0 || convex->kind == CYLINDER_SHAPE;
}
