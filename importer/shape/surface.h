// Surfaces as loose triangles, which may be open, cross themselves, and be wound either way.
#pragma once

#include <topple/physics.h>

#include "common/base/array.h"
#include "common/math/quat.h"

typedef struct {
    Vec3 corners[3];
} Triangle;

typedef ARRAY(Triangle) Triangles;
typedef ARRAY(tp_vec3) Points;

/// Along its normal, and as long as its area.
static inline Vec3 triangle_vector_area(Triangle t) {
    Vec3 ab = vec3_sub(t.corners[1], t.corners[0]), ac = vec3_sub(t.corners[2], t.corners[0]);
    return vec3_scale(vec3_cross(ab, ac), 0.5f);
}

static inline float triangle_area(Triangle t) {
    return vec3_length(triangle_vector_area(t));
}

static inline Vec3 triangle_normal(Triangle t) {
    return vec3_normalise_or(triangle_vector_area(t), vec3(0, 1, 0));
}

static inline Vec3 triangle_centre(Triangle t) {
    return vec3_scale(vec3_add(vec3_add(t.corners[0], t.corners[1]), t.corners[2]), 1.0f / 3);
}

static inline Triangle triangle_reversed(Triangle t) {
    return (Triangle){{t.corners[0], t.corners[2], t.corners[1]}};
}

typedef struct {
    Vec3 low, high;
} Bounds;

static inline Bounds bounds_empty(void) {
    return (Bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline Bounds bounds_join(Bounds a, Bounds b) {
    return (Bounds){vec3_min(a.low, b.low), vec3_max(a.high, b.high)};
}

static inline bool bounds_meet(Bounds a, Bounds b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y
           && a.low.z <= b.high.z && b.low.z <= a.high.z;
}

static inline Vec3 bounds_centre(Bounds bounds) {
    return vec3_lerp(bounds.low, bounds.high, 0.5f);
}

static inline float bounds_longest_side(Bounds bounds) {
    Vec3 size = vec3_sub(bounds.high, bounds.low);
    return float_max(size.x, float_max(size.y, size.z));
}

/// Where it takes the three axes, and the origin.
typedef struct {
    Vec3 axes[3], origin;
} Affine;

Affine affine_scaling(float factor);
Vec3 affine_point(const Affine *transform, Vec3 point);

/// `inner`, followed by `outer`.
Affine affine_join(const Affine *outer, const Affine *inner);

/// The rotation to three axes that are of unit length, at right angles and right-handed.
Quat rotation_to(const Vec3 axes[3]);

/// Splits a transform into a pose, and the scale, shear and mirroring that come before it.
Pose affine_split(const Affine *whole, Affine *deformation);

/// A copy that still faces outwards if it is mirrored. The caller frees it.
Triangles surface_transform(const Triangles *surface, const Affine *transform);

/// Without a `transform`, as it is.
Bounds surface_bounds(const Triangles *surface, const Affine *transform);
float surface_area(const Triangles *surface);
Vec3 surface_vector_area(const Triangles *surface);

/// Right-handed unit axes: the normal of its largest triangle, then along the longest edge of that.
void surface_axes(const Triangles *surface, Vec3 axes[3]);

/// How far it reaches along `direction`.
float surface_reach(const Triangles *surface, Vec3 direction);

typedef struct {
    Points vertices;
    ARRAY(tp_triangle) triangles;
} IndexedMesh;

/// Corners that differ only by rounding become one vertex, and triangles that so collapse go.
IndexedMesh surface_weld(const Triangles *surface);

Triangle triangle_from(const tp_vec3 *vertices, tp_triangle indices);
void indexed_mesh_free(IndexedMesh *mesh);
