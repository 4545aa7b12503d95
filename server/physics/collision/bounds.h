// Axis-aligned boxes.
#pragma once

#include "common/math/vec3.h"
#include "server/physics/rows.h"

/// Two rows of four floats, for the kernels.
typedef struct {
    Vec3 low;
    float unused_low;
    Vec3 high;
    float unused_high;
} Bounds;

ASSERT_ROW(Bounds, low, unused_low);
ASSERT_ROW(Bounds, high, unused_high);

static inline Bounds bounds_between(Vec3 low, Vec3 high) {
    return (Bounds){.low = low, .high = high};
}

/// Overlaps nothing, and adds nothing to a union.
static inline Bounds bounds_empty(void) {
    return bounds_between(vec3(INFINITY, INFINITY, INFINITY),
                          vec3(-INFINITY, -INFINITY, -INFINITY));
}

static inline Bounds bounds_union(Bounds a, Bounds b) {
    return bounds_between(vec3_min(a.low, b.low), vec3_max(a.high, b.high));
}

static inline Bounds bounds_grow(Bounds bounds, float distance) {
    Vec3 step = vec3(distance, distance, distance);
    return bounds_between(vec3_sub(bounds.low, step), vec3_add(bounds.high, step));
}

/// Extends the bounds to cover a move by `translation`.
static inline Bounds bounds_sweep(Bounds bounds, Vec3 translation) {
    return bounds_union(bounds, bounds_between(vec3_add(bounds.low, translation),
                                               vec3_add(bounds.high, translation)));
}

/// How far `a` exceeds `b` along the axis where it does so most. Free of branches.
static inline float largest_excess(Vec3 a, Vec3 b) {
    return float_max(float_max(a.x - b.x, a.y - b.y), a.z - b.z);
}

static inline float bounds_longest_edge(const Bounds *bounds) {
    return largest_excess(bounds->high, bounds->low);
}

/// Bounds that only touch do not overlap.
static inline bool bounds_overlap(const Bounds *a, const Bounds *b) {
    return float_max(largest_excess(a->low, b->high), largest_excess(b->low, a->high)) < 0;
}

/// How far `inner` sticks out of `outer`; not positive when it is contained.
static inline float bounds_overhang(const Bounds *inner, const Bounds *outer) {
    return float_max(largest_excess(outer->low, inner->low),
                     largest_excess(inner->high, outer->high));
}
