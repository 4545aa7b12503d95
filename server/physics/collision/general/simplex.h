// Up to four points of the Minkowski difference B - A of two cores, and their hull's nearest point.
#pragma once

#include "server/physics/collision/general/support.h"

typedef struct {
    Double3 point;  // B's less A's, which is exact
    Vec3 on_b;
    uint8_t id_a, id_b;
} Difference;

static inline Difference difference_of(Vertex a, Vertex b) {
    return (Difference){double3_sub(double3_from(b.point), double3_from(a.point)), b.point,
                        (uint8_t)a.id, (uint8_t)b.id};
}

/// The point of the difference that is lowest along `normal`. Its height is the cores' gap.
static inline __attribute__((always_inline)) Difference
difference_lowest(const Convex *a, const Convex *b, Vec3 normal) {
    return difference_of(convex_support(a, normal), convex_support(b, vec3_negate(normal)));
}

typedef struct {
    Difference corners[4];
    double weights[4];  // of the nearest point
    int count;
} Simplex;

/// Returns the way from `target` to the nearest point, and keeps only the corners that have a part
/// in that. It is zero if the target is inside.
Double3 simplex_nearest(Simplex *simplex, Double3 target);

/// m from the nearest point to the nearest side of its triangle; 0 if it is on no triangle.
double simplex_inset(const Simplex *simplex);

/// The point of B's core that the nearest point stands for.
Vec3 simplex_witness(const Simplex *simplex);
