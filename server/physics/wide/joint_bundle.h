// Joints as the solver holds them, one in each lane. Those of a bundle are of one kind.
//
// A joint is up to nine rows, each a scalar constraint as JointRow describes. A bundle has every
// row that any of its joints has; a joint that lacks it has no Jacobian there, or bounds of zero.
#pragma once

#include "server/physics/wide/constraint.h"

typedef struct {
    // As in a JointRow, and in its order.
    Wide3 linear, angular_a, angular_b;
    Wide bias, error, compliance, low, high, impulse;

    Wide inverse_pivot;
    Wide factor[MAX_JOINT_ROWS - 1];  // see factor_rows
} WideRow;

static_assert(offsetof(WideRow, inverse_pivot) == sizeof(JointRow) * LANES, "a lane is a JointRow");

/// One body's end of a joint, in that body's axes; for a static body, in the world's.
typedef struct {
    Wide3 anchor;
    WideQuat frame;
} JointEnd;

typedef struct {
    int kind;
    int count, equalities;  // of its rows; the equalities come first
    uint8_t slot[MAX_JOINT_ROWS];
    bool is_angular[MAX_JOINT_ROWS];

    BundleBody a, b;
    JointEnd end_a, end_b;
    Wide3 centres_apart;  // from A's to B's, at the start of the step
    Wide most_force;      // N s that it can bear in a step
    Wide most_torque;     // N m s
    Wide3 force, torque;  // N s and N m s on B, over the step so far
    Wide is_intact;       // 1 or 0
    Wide free_swing;      // as a Mechanism's
    Wide iterates;        // 1, or 0 if it is solved directly
    Wide angle, turns;    // as a Joint's
    Wide speed;           // of its position, before this substep
    Wide work;            // J, by its motor
    Wide low, high, cone, target, stiffness, damping;
    Wide motor_speed, motor_limit, is_servo, friction;
    Wide slots;  // as a Joint's
    WideRow row[];
} JointBundle;

WIDE_INLINE JointBundle *joint_bundle(const Batch *batch, size_t index) {
    return (JointBundle *)((char *)batch->joint_bundles + batch->joint_layouts[index].offset);
}

/// J v
WIDE_INLINE Wide row_speed(const JointBundle *bundle, int i, const WideSpatial *a,
                           const WideSpatial *b) {
    const WideRow *row = &bundle->row[i];
    if (bundle->is_angular[i]) return dot(row->angular_b, sub(b->angular, a->angular));
    return dot(row->linear, sub(b->linear, a->linear))
           + (dot(row->angular_b, b->angular) - dot(row->angular_a, a->angular));
}

/// J^T p, summed over some rows.
typedef struct {
    Wide3 linear;                // on B
    Wide3 angular_a, angular_b;  // the moments of that about the two centres
    Wide3 couple;                // on B
} JointImpulse;

WIDE_INLINE void add_row_impulse(JointImpulse *sum, const JointBundle *bundle, int i,
                                 Wide impulse) {
    const WideRow *row = &bundle->row[i];
    if (bundle->is_angular[i]) {
        sum->couple = add_scaled(sum->couple, row->angular_b, impulse);
        return;
    }
    sum->linear = add_scaled(sum->linear, row->linear, impulse);
    sum->angular_a = add_scaled(sum->angular_a, row->angular_a, impulse);
    sum->angular_b = add_scaled(sum->angular_b, row->angular_b, impulse);
}

/// Gives B the impulse, and A its opposite.
WIDE_INLINE void apply_joint_impulse(const JointBundle *bundle, const JointImpulse *impulse,
                                     WideSpatial *a, WideSpatial *b) {
    a->linear = sub(a->linear, scale(impulse->linear, bundle->a.inverse_mass));
    a->angular = sub(a->angular,
                     apply_inverse_inertia(&bundle->a, add(impulse->angular_a, impulse->couple)));
    b->linear = add(b->linear, scale(impulse->linear, bundle->b.inverse_mass));
    b->angular = add(b->angular,
                     apply_inverse_inertia(&bundle->b, add(impulse->angular_b, impulse->couple)));
}

/// Makes the rows anew for the bodies' present poses, and factors them.
void WIDE(make_joint_rows)(JointBundle *bundle, const Batch *batch, size_t lane);
