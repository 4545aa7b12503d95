// The rows of a ball joint with no limits, of which nets and chains have thousands. They are those
// of joint_rows.c, without the work that axes fixed in the world make needless.
//
// Point constraint.  C = (xb + rb) - (xa + ra) = 0
//                    K = (1/ma + 1/mb) E - [ra]x Ia^-1 [ra]x - [rb]x Ib^-1 [rb]x

#include "server/physics/wide/joint_arms.h"

typedef struct {
    Wide xx, xy, xz, yy, yz, zz;
} Symmetric;

WIDE_INLINE void add_arm_response(Symmetric *k, const BundleBody *body) {
    const Wide3 r = body->arm;
    // The spins that unit impulses along x, y and z give.
    const Wide3 x = {body->xy * r.z - body->xz * r.y, body->yy * r.z - body->yz * r.y,
                     body->yz * r.z - body->zz * r.y},
                y = {body->xz * r.x - body->xx * r.z, body->yz * r.x - body->xy * r.z,
                     body->zz * r.x - body->xz * r.z};
    const Wide z_x = body->xx * r.y - body->xy * r.x, z_y = body->xy * r.y - body->yy * r.x;
    k->xx += body->inverse_mass + (x.y * r.z - x.z * r.y);
    k->xy += x.z * r.x - x.x * r.z;
    k->xz += x.x * r.y - x.y * r.x;
    k->yy += body->inverse_mass + (y.z * r.x - y.x * r.z);
    k->yz += y.x * r.y - y.y * r.x;
    k->zz += body->inverse_mass + (z_x * r.y - z_y * r.x);
}

WIDE_INLINE Wide invert_pivot(Wide left, Wide own) {
    Wide pivot = wide_max(left, wide(0)) + REGULARISATION * own;
    return wide_if(wide_greater(own, wide(1e-18f)), 1.0f / wide_max(pivot, wide(1e-30f)));
}

/// K = L D L^T.
WIDE_INLINE void factor(JointBundle *bundle, Mask is_due) {
    Symmetric k = {0};
    add_arm_response(&k, &bundle->a);
    add_arm_response(&k, &bundle->b);
    const Wide first = invert_pivot(k.xx, k.xx), yx = k.xy * first, zx = k.xz * first,
               second = invert_pivot(k.yy - k.xy * yx, k.yy), left = k.yz - k.xz * yx,
               zy = left * second;
    const Wide factors[3] = {yx, zx, zy},
               inverses[3] = {first, second, invert_pivot(k.zz - k.xz * zx - left * zy, k.zz)};
    Wide *stored = factors_of(bundle, 1);
    UNROLLED for (int i = 0; i < 3; i++) {
        stored[i] = wide_select(is_due, factors[i], stored[i]);
        bundle->row[i].inverse_pivot =
            wide_select(is_due, inverses[i], bundle->row[i].inverse_pivot);
    }
}

void WIDE(make_point_rows)(JointBundle *bundle, const Batch *batch, size_t lane, float elapsed) {
    const uint32_t *rows[2] = {&batch->joint_rows_a[lane], &batch->joint_rows_b[lane]};
    BundleBody *bodies[2] = {&bundle->a, &bundle->b};
    WideQuat orientations[2];
    const Wide3 apart = measure_anchors(bundle, batch, lane, &orientations[0], &orientations[1]);
    WideSpatial now[2];
    Wide3 next[2], lead[2];
    Wide squared_turn = wide(0);
    UNROLLED for (int i = 0; i < 2; i++) {
        now[i].angular = xyz(wide_gather(ROWS(batch->velocity, angular, rows[i])));
        next[i] =
            add(now[i].angular, xyz(wide_gather(ROWS(batch->attitude, gain.angular, rows[i]))));
        lead[i] = arm_lead(next[i], bodies[i]->arm, batch->substep, &squared_turn);
    }
    Wide3 bias = sub(cross(next[1], lead[1]), cross(next[0], lead[0]));
    if (mask_any(wide_greater(squared_turn, bundle->free_swing * bundle->free_swing))) {
        const Wide share = damped_share(bundle, squared_turn);
        UNROLLED for (int i = 0; i < 2; i++) bodies[i]->arm =
            add_scaled(bodies[i]->arm, lead[i], share);
        bias = scale(bias, 1.0f - share);
    }

    const Wide most = 1.01f * bundle->is_intact * bundle->most_force;
    UNROLLED for (int i = 0; i < 3; i++) {
        WideRow *row = &bundle->row[i];
        row->error = component(apart, i);
        row->bias = component(bias, i);
        row->low = -most;
        row->high = most;
        row->impulse = wide_clamp(row->impulse, -most, most);
        if (batch->now > 0) continue;
        row->axis = wide3(i == 0 ? 1 : 0, i == 1 ? 1 : 0, i == 2 ? 1 : 0);
        row->compliance = wide(0);
    }
    Mask is_due = needs_factoring(bundle, batch, &now[0], &now[1], elapsed);
    if (mask_any(mask_and(is_due, wide_positive(bundle->iterates)))) factor(bundle, is_due);
}
