// One contact of an impact: a row for each of its points that touches, and three for friction.
//
// With K = J M^-1 J^T, and a point's target speed e max(-v_n, 0), a visit makes
//
//     p' = max(p + (target - v_n') / K_nn, 0)      at each point, there and back
//     f' = f - v_t' / (a bound on the eigenvalues of K_tt),  shortened to mu (the sum of p')
//
// As in a lasting contact, f is two forces and a twist at the middle of the points.
#pragma once

#include "server/physics/solver/approach.h"

typedef struct {
    uint32_t row;
    bool is_open;  // its contacts have been taken in
    float size;    // m from its centre to its furthest point
    float grip;    // m/s that friction takes from it in a step; negative until that is known
    float inverse_mass;
    Float4 inverse_inertia[3];
    Twist before, change;
    Twist change_before_pass, direction;
} ImpactBody;

/// Up to four rows between two bodies, one in each part of a Float4.
typedef struct {
    Float4 axis[3], lever_a[3], lever_b[3];  // J, by its x, y and z
    Float4 push[4], spin_a[4], spin_b[4];    // by row: its axis, and I^-1 times each lever
    Float4 before;                           // m/s
    Float4 impulse, last_change, direction;  // N s
    Float4 response;                         // 1/kg: the diagonal of K
} ImpactRows;

typedef struct {
    Manifold *manifold;
    ImpactBody *a, *b;
    int points;
    float friction, friction_mass;
    Float4 target, mass;
    Float4 normal_response[4], slip_response[4];  // to a unit impulse at each point
    ImpactRows normal, slip;
} ImpactContact;

/// `touching` has a bit for each of the manifold's points that takes part, and at least one.
/// `shift` is added to its arm from A.
void impact_contact_prepare(ImpactContact *contact, Manifold *manifold, ImpactBody *a,
                            ImpactBody *b, unsigned touching, Vec3 shift);

/// Returns about how much it changed a point's speed.
float impact_contact_solve(ImpactContact *contact);

/// Adds all of its impulses to its bodies' `change`.
void impact_contact_reapply(const ImpactContact *contact);

static inline Float4 impact_rows_speed(const ImpactRows *rows, Twist a, Twist b) {
    return float4_combine(rows->axis, b.linear - a.linear)
           + (float4_combine(rows->lever_b, b.angular) - float4_combine(rows->lever_a, a.angular));
}
