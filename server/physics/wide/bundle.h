// Contacts as the solver holds them, one in each lane.
//
// A contact is one constraint of six rows at its centre of pressure, which is at ra and rb from the
// bodies' centres. With the normal n, the tangents x and y, the twist radius r, and
//
//     dv = (vb + wb x rb) - (va + wa x ra)        dw = wb - wa
//
// the rows' velocities are
//
//     normal speed  = (dv . n, -dw . y, dw . x)   a point at (x, y) sees its product with (1, x, y)
//     slip          = (dv . x, dv . y, r dw . n)
//
// The normal impulse and the friction impulse have the same three parts each. The frame is held
// fixed through the step, and so are the arms, as they are at its middle, and a free body's
// inertia. At a time t from there, dv is t times the points' centripetal acceleration more than
// they give.
#pragma once

#include "server/physics/wide/constraint.h"

typedef struct {
    Wide x, y;
    Wide gap;                // m, at the start of the step
    Wide speculative_speed;  // m/s at which it may close in this substep
    Wide mass;               // kg
    Wide3 response;          // of the normal speeds, to a unit impulse here
    Wide impulse;            // N s in this substep
} BundlePoint;

typedef struct {
    Frame frame;
    BundleBody a, b;
    Wide twist_radius;
    BundlePoint point[MANIFOLD_POINTS];
    Frame coupling;  // the response of the slip to each part of the normal impulse; not a rotation
    Wide friction, friction_mass;
    Wide3 centripetal;       // m/s^2 of B's point against A's, in the frame
    Wide3 friction_impulse;  // N s against each slip, in this substep
    Wide total;              // N s along the normal, over the step so far
} Bundle;

/// On B: an impulse at the arms, and a couple.
WIDE_INLINE WideSpatial world_impulse(const Bundle *bundle, Wide3 normal_impulse,
                                      Wide3 friction_impulse) {
    Wide3 linear =
        to_world(&bundle->frame, (Wide3){friction_impulse.x, friction_impulse.y, normal_impulse.x});
    Wide3 couple = to_world(&bundle->frame, (Wide3){normal_impulse.z, -normal_impulse.y,
                                                    friction_impulse.z * bundle->twist_radius});
    return (WideSpatial){linear, couple};
}

/// Gives B the impulses, and A their opposite.
WIDE_INLINE void apply_impulses(const Bundle *bundle, Wide3 normal_impulse, Wide3 friction_impulse,
                                WideSpatial *a, WideSpatial *b) {
    const WideSpatial impulse = world_impulse(bundle, normal_impulse, friction_impulse);
    *a = sub_spatial(*a, response_to(&bundle->a, impulse));
    *b = add_spatial(*b, response_to(&bundle->b, impulse));
}

/// Adds an impulse at a point to the three parts of the normal impulse.
WIDE_INLINE Wide3 add_normal_impulse(Wide3 normal_impulse, const BundlePoint *point, Wide impulse) {
    return (Wide3){normal_impulse.x + impulse, normal_impulse.y + impulse * point->x,
                   normal_impulse.z + impulse * point->y};
}

WIDE_INLINE Wide at_point(Wide3 normal_speed, const BundlePoint *point) {
    return normal_speed.x + (normal_speed.y * point->x + normal_speed.z * point->y);
}

WIDE_INLINE Wide total_load(const Bundle *bundle) {
    const BundlePoint *point = bundle->point;
    return (point[0].impulse + point[1].impulse) + (point[2].impulse + point[3].impulse);
}
