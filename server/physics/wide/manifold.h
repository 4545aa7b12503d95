// Turns the patch where two bodies meet into a manifold, and hands it the forces of the last one.
#pragma once

#include "server/physics/wide/moving_pair.h"

typedef struct {
    Gap gap;
    Wide time;  // s into the step
    Wide friction;
    Wide restitution;
    Mask missed;  // a sweep showed that the present motion does no more than overlap by the slop
    Mask deep;    // as a Contact's
    Mask was_touching;         // the manifold holds the last step's forces
    const MovingPair *moving;  // advanced to `time`
} ManifoldInput;

typedef struct {
    Wide points;  // up to the last that is in use; none if the bodies do not touch after all
    Wide peak;    // N, at one point
    Wide force;   // N, carried over
    Wide speed;   // m/s, as a Contact's
} ManifoldSummary;

ManifoldSummary WIDE(update_manifolds)(const ManifoldInput *input, const Patch *patch,
                                       Manifold *manifolds, const uint32_t *slots);

/// The four points' values of one field of the manifolds.
WIDE_INLINE void gather_points(Wide values[MANIFOLD_POINTS], Rows rows) {
    Wide4 gathered = wide_gather(rows);
    values[0] = gathered.x;
    values[1] = gathered.y;
    values[2] = gathered.z;
    values[3] = gathered.w;
}

WIDE_INLINE void scatter_points(Rows rows, const Wide values[MANIFOLD_POINTS]) {
    wide_scatter(rows, (Wide4){values[0], values[1], values[2], values[3]});
}
