// The convex hull of a surface, with what is asked of it here.
#pragma once

#include "importer/shape/surface.h"

/// The points p with normal . p = offset. The normal points out of a hull.
typedef struct {
    Vec3 normal;
    float offset;
} Plane;

static inline float plane_height(Plane plane, Vec3 point) {
    return vec3_dot(plane.normal, point) - plane.offset;
}

/// All zeroes is none.
typedef struct {
    tp_shape shape;
    ARRAY(Plane) planes;
    Bounds bounds;
    float volume;
    float growth;  // m on each side, if it was thickened
} SurfaceHull;

/// Fails, and leaves none, only for a surface that is empty or too large.
bool surface_hull_create(SurfaceHull *hull, const Triangles *surface);

void surface_hull_free(SurfaceHull *hull);

bool surface_hull_contains(const SurfaceHull *hull, Vec3 point);

/// How far it is from a point inside to the surface, along a unit `direction`.
float surface_hull_exit_distance(const SurfaceHull *hull, Vec3 point, Vec3 direction);
