// Boxes whose edges run along the axes.
#pragma once

#include "common/math/vec3.h"

typedef struct {
    Vec3 low, high;
} Bounds;

/// Holds nothing, and adds nothing to a union.
static inline Bounds bounds_empty(void) {
    return (Bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline Bounds bounds_about(Vec3 centre, Vec3 half_extents) {
    return (Bounds){vec3_sub(centre, half_extents), vec3_add(centre, half_extents)};
}

static inline Bounds bounds_union(Bounds a, Bounds b) {
    return (Bounds){vec3_min(a.low, b.low), vec3_max(a.high, b.high)};
}

static inline Bounds bounds_with_point(Bounds bounds, Vec3 point) {
    return bounds_union(bounds, (Bounds){point, point});
}

static inline Vec3 bounds_centre(Bounds bounds) {
    return vec3_lerp(bounds.low, bounds.high, 0.5f);
}

static inline Vec3 bounds_half_extents(Bounds bounds) {
    return vec3_scale(vec3_sub(bounds.high, bounds.low), 0.5f);
}

static inline Vec3 bounds_nearest_point(Bounds bounds, Vec3 point) {
    return vec3_min(vec3_max(point, bounds.low), bounds.high);
}
