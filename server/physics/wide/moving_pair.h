// Pairs of bodies in free flight.
#pragma once

#include "server/physics/wide/collide/collider.h"

typedef struct {
    WideQuat orientation;
    Wide3 angular_velocity, inverse_inertia;
} Spin;

typedef struct {
    ShapePair shapes;
    Spin a, b;
    Wide3 velocity;  // of B's centre, seen from A's
    Wide margin;     // m: contacts begin at this gap
    float seconds;   // the length of a step, which the caller sets
} MovingPair;

/// Loads the pairs' shapes and poses, and their bodies' present velocities.
void WIDE(moving_pair_load)(MovingPair *moving, const Body *bodies, const uint32_t *a,
                            const uint32_t *b);

/// Loads what moving_pair_load left out, which a pair needs in order to advance.
void WIDE(moving_pair_load_inertia)(MovingPair *moving, const Body *bodies, const uint32_t *a,
                                    const uint32_t *b);

void WIDE(moving_pair_advance)(MovingPair *moving, Wide time);

/// m/s: the most that turning moves any part of the shape's box.
WIDE_INLINE Wide tip_speed(const WideShape *shape, Wide3 angular_velocity) {
    Wide3 spin = to_local(&shape->frame, angular_velocity), size = mul(shape->half, shape->half);
    spin = mul(spin, spin);
    Wide3 across = {spin.y + spin.z, spin.z + spin.x, spin.x + spin.y};
    Wide3 ones = wide3(1, 1, 1);
    return wide_sqrt(wide_min(3.0f * dot(across, size), dot(spin, ones) * dot(size, ones)));
}

/// m: the most that the gap can close in one step.
WIDE_INLINE Wide moving_pair_reach(const MovingPair *moving) {
    return moving->seconds
           * (length(moving->velocity) + tip_speed(&moving->shapes.a, moving->a.angular_velocity)
              + tip_speed(&moving->shapes.b, moving->b.angular_velocity));
}
