// What the making of any joint's rows needs: its arms, and how they curve in a substep.
#pragma once

#include "server/physics/wide/joint_bundle.h"

/// Of a row's own response: keeps the factorisation positive where rounding would not.
static const float REGULARISATION = 2e-6f;

/// Loads the bodies with their arms, writes their orientations, and returns the way from A's anchor
/// to B's.
WIDE_INLINE Wide3 measure_anchors(JointBundle *bundle, const Batch *batch, size_t lane, WideQuat *a,
                                  WideQuat *b) {
    const uint32_t *rows_a = &batch->joint_rows_a[lane], *rows_b = &batch->joint_rows_b[lane];
    *a = wide_gather(ROWS(batch->attitude, orientation, rows_a));
    *b = wide_gather(ROWS(batch->attitude, orientation, rows_b));
    bundle->a = load_bundle_body(batch, rows_a, rotate(*a, bundle->anchor_a));
    bundle->b = load_bundle_body(batch, rows_b, rotate(*b, bundle->anchor_b));
    Wide3 moved = sub(xyz(wide_gather(ROWS(batch->attitude, delta_pose.linear, rows_b))),
                      xyz(wide_gather(ROWS(batch->attitude, delta_pose.linear, rows_a))));
    return add(add(bundle->centres_apart, sub(bundle->b.arm, bundle->a.arm)), moved);
}

/// Over a substep an arm moves along an arc, and so by h w x (r + this) and not by h w x r. The
/// series would run away past a radian, so there it stops growing.
WIDE_INLINE Wide3 arm_lead(Wide3 spin, Wide3 arm, float h, Wide *squared_turn) {
    Wide3 moved = scale(cross(spin, arm), wide(h));
    Wide share = 1.0f / wide_max(h * h * dot(spin, spin), wide(1));
    *squared_turn = wide_max(*squared_turn, dot(moved, moved) / (dot(arm, arm) + 1e-8f));
    return scale(add_scaled(moved, cross(spin, moved), wide(h / 3)), 0.5f * share);
}

/// How much of the arms' curve is taken into the rows, and not their bias: see follow_arcs.
WIDE_INLINE Wide damped_share(const JointBundle *bundle, Wide squared_turn) {
    return wide_clamp((squared_turn / (bundle->free_swing * bundle->free_swing) - 1.0f)
                          * (1.0f / 3),
                      wide(0), wide(1));
}

/// The factors only steer the sweeps, so those of a joint that has hardly turned will do again.
WIDE_INLINE Mask needs_factoring(JointBundle *bundle, const Batch *batch, const WideSpatial *a,
                                 const WideSpatial *b, float elapsed) {
    if (batch->now == 0 || joint_kind_slides(bundle->kind)) {
        bundle->turned = wide(0);
        return mask_not(mask_none());
    }
    bundle->turned += elapsed * dot(add(abs3(a->angular), abs3(b->angular)), wide3(1, 1, 1));
    Mask is_due = wide_greater(bundle->turned, wide(REFACTOR_ANGLE));
    bundle->turned = wide_if(mask_not(is_due), bundle->turned);
    return is_due;
}

/// As make_joint_rows, for a bundle of point joints.
void WIDE(make_point_rows)(JointBundle *bundle, const Batch *batch, size_t lane, float elapsed);
