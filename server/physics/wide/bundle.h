// Contacts as the solver holds them, one in each lane.
//
// A contact is one joint with six freedoms at its centre of pressure. Three press: the speed along
// the normal, and how that speed changes along x and along y; a point at (x, y) sees their dot
// product with (1, x, y). Three slip: along x, along y, and the twist at the twist radius.
#pragma once

#include "server/physics/batch.h"
#include "server/physics/wide/vector.h"

typedef struct {
    Wide3 linear, angular;
} WideTwist;

/// One body's part in a contact.
typedef struct {
    Wide3 arm;
    Wide inverse_mass, xx, xy, xz, yy, yz, zz;
} Side;

typedef struct {
    Wide x, y;
    Wide gap;        // m, at the start of the step
    Wide room;       // m/s at which it may close in this substep
    Wide mass;       // kg
    Wide3 response;  // of the pressing speeds, to a unit impulse here
    Wide impulse;    // N s in this substep
} BundlePoint;

typedef struct {
    Frame frame;
    Side a, b;
    Wide twist_radius;
    BundlePoint point[MANIFOLD_POINTS];
    Frame coupling;  // the response of the slip to each pressing impulse; not a rotation
    Wide friction, slip_mass;
    Wide veer_x, veer_y;  // m/s^2: what turning adds to the slip
    Wide3 grip;           // N s against each slip, in this substep
    Wide total;           // N s along the normal, over the step so far
} Bundle;

WIDE_INLINE WideTwist gather_twist(const Twist *twists, const uint32_t *rows) {
    return (WideTwist){xyz(wide_gather(ROWS(twists, linear, rows))),
                       xyz(wide_gather(ROWS(twists, angular, rows)))};
}

WIDE_INLINE void scatter_twist(Twist *twists, const uint32_t *rows, WideTwist twist) {
    wide_scatter(ROWS(twists, linear, rows), xyzw(twist.linear, wide(0)));
    wide_scatter(ROWS(twists, angular, rows), xyzw(twist.angular, wide(0)));
}

WIDE_INLINE Wide3 turn_from(const Side *side, Wide3 torque) {
    return (Wide3){side->xx * torque.x + side->xy * torque.y + side->xz * torque.z,
                   side->xy * torque.x + side->yy * torque.y + side->yz * torque.z,
                   side->xz * torque.x + side->yz * torque.y + side->zz * torque.z};
}

/// Gives B the impulses, and A their opposite.
WIDE_INLINE void apply_impulses(const Bundle *bundle, Wide3 press, Wide3 grip, WideTwist *a,
                                WideTwist *b) {
    Wide3 push = to_world(&bundle->frame, (Wide3){grip.x, grip.y, press.x});
    Wide3 couple =
        to_world(&bundle->frame, (Wide3){press.z, -press.y, grip.z * bundle->twist_radius});
    a->linear = sub(a->linear, scale(push, bundle->a.inverse_mass));
    a->angular = sub(a->angular, turn_from(&bundle->a, add(cross(bundle->a.arm, push), couple)));
    b->linear = add(b->linear, scale(push, bundle->b.inverse_mass));
    b->angular = add(b->angular, turn_from(&bundle->b, add(cross(bundle->b.arm, push), couple)));
}

/// Adds an impulse at a point to the three pressing impulses.
WIDE_INLINE Wide3 add_press(Wide3 press, const BundlePoint *point, Wide impulse) {
    return (Wide3){press.x + impulse, press.y + impulse * point->x, press.z + impulse * point->y};
}

WIDE_INLINE Wide at_point(Wide3 pressing, const BundlePoint *point) {
    return pressing.x + (pressing.y * point->x + pressing.z * point->y);
}
