// One row of a joint, in an impact. An equality is left with no speed, and a limit that has been
// reached with none towards it:
//
//     p' = clamp(p - (before + J dv) / K, low, high)
//
// The bounds are the joint's strength, so one that breaks passes on no more than it could bear.
// Motors, friction and springs have finite forces, and give no impulse in an instant.
#pragma once

#include "server/physics/solver/impact_contact.h"

typedef struct {
    ImpactBody *a, *b;
    Float4 axis, lever_a, lever_b;  // J
    Float4 spin_a, spin_b;          // I^-1 times each lever
    float before;                   // m/s or rad/s
    float response;                 // K
    float reach;                    // m that turn its speed into one of a point; 1 if it is linear
    float low, high, impulse, last_change, direction;
    uint32_t lane;
    int index;  // among its joint's rows
} ImpactJointRow;

typedef ARRAY(ImpactJointRow) ImpactJointRows;

/// Appends the rows of the edge's joint that take part.
void impact_joint_add(ImpactJointRows *rows, const Batch *batch, const Edge *edge, ImpactBody *a,
                      ImpactBody *b);

static inline float impact_joint_speed(const ImpactJointRow *row, Twist a, Twist b) {
    return float4_sum(row->axis * (b.linear - a.linear)
                      + (row->lever_b * b.angular - row->lever_a * a.angular));
}

/// Adds to its bodies' `change`.
void impact_joint_apply(const ImpactJointRow *row, float impulse);

/// Returns about how much it changed a point's speed.
float impact_joint_solve(ImpactJointRow *row);
