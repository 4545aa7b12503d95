// The gap between any two convex shapes, or the shortest way out if they overlap.
//
// The distance algorithm of Gilbert, Johnson and Keerthi (1988) needs cores that are apart. Cores
// that touch or sink in a little are first drawn apart along the best axis so far. That gives a
// better axis, and is repeated until it gives the same. Only a deep overlap needs epa.h.
#pragma once

#include "server/physics/collision/general/convex.h"

typedef struct {
    Vec3 normal;      // from A to B
    float distance;   // the gap along that, which is negative for an overlap
    Vec3 point;       // of B's surface, that is nearest or deepest
    bool is_at_edge;  // no face gives the normal, nor two edges that cross
} Separation;

/// Where the last search for the same two shapes ended. All zeroes is none.
typedef struct {
    Vec3 normal;
    uint8_t count, ids_a[3], ids_b[3];
} SeparationCache;

typedef struct {
    float slop;     // m: the shapes' own
    float shallow;  // m: within this of the least overlap, one that is least nearby will do
    float enough;   // m: any axis with a greater gap will do, and then `point` means nothing
    bool is_new;    // they have only just met, so even a shallow overlap may have a better way out
} SeparationGoal;

/// Only A may be a plane.
Separation convex_separation(const Convex *a, const Convex *b, SeparationGoal goal,
                             SeparationCache *cache);
