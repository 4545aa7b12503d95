// Joints as the solver holds them, one in each lane. Those of a bundle are of one kind.
//
// A joint is up to nine rows, each a scalar constraint as JointRow describes. A bundle has every
// row that any of its joints has; a joint that lacks it has no Jacobian there, or bounds of zero.
#pragma once

#include "server/physics/wide/constraint.h"

typedef struct {
    Wide3 axis;                                        // of a force at the anchors, or of a torque
    Wide bias, error, compliance, low, high, impulse;  // as a JointRow's
    Wide inverse_pivot;
} WideRow;

/// What a ball joint with no limits, of which nets and chains are made, does without.
typedef struct {
    WideQuat frame_a, frame_b;  // as the anchors are
    Wide angle, turns;          // as a Joint's
    Wide speed;                 // of its position, before this substep
    Wide work;                  // J, by its motor
    Wide low, high, cone, target, stiffness, damping;
    Wide motor_speed, motor_limit, is_servo, friction;
    Wide slots;  // as a Joint's
} JointExtras;

/// Its rows are followed by their factors, and then by any extras.
typedef struct {
    unsigned kind;
    int count, equalities;  // of its rows; the equalities come first
    uint8_t slot[MAX_JOINT_ROWS];
    bool is_angular[MAX_JOINT_ROWS];

    BundleBody a, b;
    Wide3 anchor_a, anchor_b;  // in each body's axes; for a static body, in the world's
    Wide3 centres_apart;       // from A's to B's, at the start of the step
    Wide most_force;           // N s that it can bear in a step
    Wide most_torque;          // N m s
    Wide3 force, torque;       // N s and N m s on B, over the step so far
    Wide is_intact;            // 1 or 0
    Wide free_swing;           // as a Mechanism's
    Wide turned;               // rad, at most, since its rows were factored
    Wide iterates;             // 1, or 0 if it is solved directly
    WideRow row[];
} JointBundle;

WIDE_INLINE bool needs_extras(unsigned kind, int rows) {
    return kind != TP_JOINT_BALL || rows > 3;
}

/// Ball joints with no limits. Their rows lie along the world's axes.
WIDE_INLINE bool is_point(const JointBundle *bundle) {
    return !needs_extras(bundle->kind, bundle->count);
}

/// Row `i` has one for each row before it: see factor_rows.
WIDE_INLINE Wide *factors_of(JointBundle *bundle, int i) {
    return (Wide *)&bundle->row[bundle->count] + i * (i - 1) / 2;
}

WIDE_INLINE JointExtras *extras_of(JointBundle *bundle) {
    return (JointExtras *)factors_of(bundle, bundle->count);
}

WIDE_INLINE JointBundle *joint_bundle(const Batch *batch, size_t index) {
    return (JointBundle *)((char *)batch->joint_bundles + batch->joint_layouts[index].offset);
}

/// Of B's anchor against A's, and of B's spin against A's.
WIDE_INLINE WideSpatial relative_velocity(const JointBundle *bundle, const WideSpatial *a,
                                          const WideSpatial *b) {
    return (WideSpatial){sub(add(b->linear, cross(b->angular, bundle->b.arm)),
                             add(a->linear, cross(a->angular, bundle->a.arm))),
                         sub(b->angular, a->angular)};
}

/// A row's part of a relative velocity: J v.
WIDE_INLINE Wide along_row(const JointBundle *bundle, int i, const WideSpatial *relative) {
    return bundle->is_angular[i] ? dot(bundle->row[i].axis, relative->angular)
                                 : dot(bundle->row[i].axis, relative->linear);
}

/// Sums the rows' impulses to one at the anchors, and a couple.
WIDE_INLINE void add_row_impulse(WideSpatial *sum, const JointBundle *bundle, int i, Wide impulse) {
    if (bundle->is_angular[i])
        sum->angular = add_scaled(sum->angular, bundle->row[i].axis, impulse);
    else
        sum->linear = add_scaled(sum->linear, bundle->row[i].axis, impulse);
}

/// Makes the rows anew for the bodies' present poses, `elapsed` seconds on, and factors them.
void WIDE(make_joint_rows)(JointBundle *bundle, const Batch *batch, size_t lane, float elapsed);
