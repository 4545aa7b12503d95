// Turns a joint into rows, for its bodies' poses at the start of a substep of length h.
//
// With the anchors pa = xa + ra and pb = xb + rb, d = pb - pa, and the frames' axes ai and bi:
//
//     point      C = d . e               e along the world's axes    ball, hinge, weld
//     line       C = d . ai              i = 1, 2; ra reaches pb     slider
//     distance   C = |d| - length                                    rod
//     axis       C = (a0 x b0) . ai      i = 1, 2                    hinge, slider, weld
//     twist      C = 2 atan(qx / qw)     q turns A's frame to B's    slider, weld
//
// A linear row along u has J v = u . (vb + wb x rb - va - wa x ra), and an angular one
// J v = u . (wb - wa). Limits, motors, friction and springs act on the row that the kind leaves
// free, whose C is the joint's position.

#include "server/physics/wide/joint_arms.h"

/// The directions and errors of the six rows that a weld has, and what the others are made from.
typedef struct {
    Wide3 axis[SPRING_SLOT];
    Wide error[SPRING_SLOT];
    Wide position;
    Wide3 axis_b, swing_axis;
    Wide swing;
} Geometry;

/// By the same series as float_atan2.
WIDE_INLINE Wide wide_atan2(Wide y, Wide x) {
    Wide rise = wide_abs(y), run = wide_abs(x);
    Wide less = wide_min(rise, run), more = wide_max(wide_max(rise, run), wide(1e-30f));
    Mask folded = wide_greater(less, 0.4142f * more);
    Wide t = (less - wide_if(folded, more)) / (more + wide_if(folded, less)), u = t * t, v = u * u;
    Wide sum = (1.0f - u * (1.0f / 3)) + v * (1.0f / 5 - u * (1.0f / 7))
               + v * v * (1.0f / 9 - u * (1.0f / 11) + v * (1.0f / 13));
    Wide angle = wide_if(folded, wide(PI / 4)) + t * sum;
    angle = wide_select(wide_greater(rise, run), PI / 2 - angle, angle);
    return wide_sign(y) * wide_select(wide_less(x, wide(0)), PI - angle, angle);
}

WIDE_INLINE Mask has_slot(JointBundle *bundle, int slot) {
    JointExtras *extras = extras_of(bundle);
    float slots[LANES], has[LANES];
    wide_store(slots, extras->slots);
    for (size_t lane = 0; lane < LANES; lane++) has[lane] = (float)((int)slots[lane] >> slot & 1);
    return wide_positive(wide_load(has));
}

WIDE_INLINE void measure_angles(JointBundle *bundle, Geometry *geometry, WideQuat a, WideQuat b) {
    JointExtras *extras = extras_of(bundle);
    a = compose(a, extras->frame_a);
    b = compose(b, extras->frame_b);
    Frame frame = frame_from_quat(a);
    Wide3 axis_b = frame_from_quat(b).axis[0], bend = cross(frame.axis[0], axis_b);
    WideQuat q = compose(xyzw(xyz(a), -a.w), b);
    Wide twist = 2.0f * wide_atan2(wide_sign(q.w) * q.x, wide_abs(q.w));
    UNROLLED for (int i = 0; i < 3; i++) {
        geometry->axis[ANGULAR_SLOT + i] = frame.axis[i];
        geometry->error[ANGULAR_SLOT + i] = i == 0 ? twist : dot(bend, frame.axis[i]);
    }
    geometry->position = twist;
    if (bundle->kind == TP_JOINT_HINGE) {
        Wide change = twist - extras->angle;
        extras->turns += wide_if(wide_greater(wide_abs(change), wide(PI)), -wide_sign(change));
        extras->angle = twist;
        geometry->position += 2 * PI * extras->turns;
    } else if (bundle->kind == TP_JOINT_BALL) {
        geometry->axis_b = axis_b;
        geometry->swing = wide_atan2(length(bend), dot(frame.axis[0], axis_b));
    } else if (bundle->kind == LOCK_JOINT) {
        // A body that may turn about two axes can reach any orientation, so none is an error.
        Mask holds =
            mask_and(has_slot(bundle, ANGULAR_SLOT + 1), has_slot(bundle, ANGULAR_SLOT + 2));
        UNROLLED for (int i = ANGULAR_SLOT; i < SPRING_SLOT; i++) geometry->error[i] =
            wide_if(holds, geometry->error[i]);
    }
}

WIDE_INLINE void measure(JointBundle *bundle, const Batch *batch, size_t lane, Geometry *geometry) {
    WideQuat a, b;
    const Wide3 apart = measure_anchors(bundle, batch, lane, &a, &b);
    geometry->axis[0] = wide3(1, 0, 0);
    geometry->axis[1] = wide3(0, 1, 0);
    geometry->axis[2] = wide3(0, 0, 1);
    if (joint_kind_has_length(bundle->kind)) {
        geometry->position = length(apart);
        geometry->axis[0] =
            select3(wide_greater(geometry->position, wide(1e-9f)),
                    scale(apart, wide_invert(geometry->position)), geometry->axis[0]);
        geometry->error[0] = geometry->position - extras_of(bundle)->target;
        return;
    }
    if (needs_extras(bundle->kind, bundle->count)) measure_angles(bundle, geometry, a, b);
    if (bundle->kind == TP_JOINT_SLIDER || bundle->kind == LOCK_JOINT) {
        UNROLLED for (int i = 0; i < 3; i++) geometry->axis[i] = geometry->axis[ANGULAR_SLOT + i];
        geometry->position = dot(apart, geometry->axis[0]);
        bundle->a.arm = add(bundle->a.arm, apart);
    }
    UNROLLED for (int i = 0; i < 3; i++) geometry->error[i] = dot(apart, geometry->axis[i]);
}

/// A ball's swing changes at (a0 x b0) / |a0 x b0| times the relative spin, and its twist at
/// (a0 + b0) / (1 + a0 . b0). Both turn quickly, so they are taken in the middle of the substep.
WIDE_INLINE void aim_ball_limits(Geometry *geometry, Wide3 spin_a, Wide3 spin_b, float h) {
    Wide3 a = geometry->axis[ANGULAR_SLOT], b = geometry->axis_b;
    a = add_scaled(a, cross(spin_a, a), wide(0.5f * h));
    b = add_scaled(b, cross(spin_b, b), wide(0.5f * h));
    Wide3 bend = cross(a, b), middle = add(a, b);
    geometry->axis[ANGULAR_SLOT] = scale(middle, 2.0f / wide_max(dot(middle, middle), wide(0.01f)));
    geometry->swing_axis = scale(bend, wide_invert(length(bend)));
}

// The rows ask that C be unchanged at the end of the substep, and not that dC/dt be zero at its
// start:
//
//     J v + (h / 2) (dJ/dt) v = 0
//
// With the second term as a bias, from the velocities that are expected, that is SHAKE (Ryckaert,
// Ciccotti and Berendsen, 1977), under which a frictionless machine keeps its energy. But a bias
// that is far out, as at a link which whips round in a taut chain, can do any amount of work. So
// from `free_swing` to twice that the term passes into J itself. Then the impulse is a projection,
// which makes no energy, and takes about (w h)^2 of it. Returns the bias, as a relative velocity.
WIDE_INLINE WideSpatial follow_arcs(JointBundle *bundle, Geometry *geometry, const WideSpatial *a,
                                    const WideSpatial *b, float h) {
    const bool slides = bundle->kind == TP_JOINT_SLIDER || bundle->kind == LOCK_JOINT,
               has_length = joint_kind_has_length(bundle->kind);
    Wide squared_turn = wide(0);
    Wide3 lead_a = arm_lead(a->angular, bundle->a.arm, h, &squared_turn),
          lead_b = arm_lead(b->angular, bundle->b.arm, h, &squared_turn);
    Wide3 frame_turn = wide3(0, 0, 0);
    if (bundle->kind != TP_JOINT_BALL)
        frame_turn =
            scale(a->angular, 0.5f * h / wide_max(h * h * dot(a->angular, a->angular), wide(1)));
    else if (bundle->count > bundle->equalities)
        aim_ball_limits(geometry, a->angular, b->angular, h);
    Wide3 line_turn = slides ? frame_turn : wide3(0, 0, 0), sliding = wide3(0, 0, 0);
    if (slides || has_length) sliding = relative_velocity(bundle, a, b).linear;
    if (slides) lead_a = add_scaled(lead_a, sliding, wide(0.5f * h));
    if (has_length) {
        line_turn = limit_length(
            scale(cross(geometry->axis[0], sliding), 0.5f * h * wide_invert(geometry->position)),
            0.5f);
        squared_turn = wide_max(squared_turn, 4.0f * dot(line_turn, line_turn));
    }
    WideSpatial curvature = {
        add(sub(cross(b->angular, lead_b), cross(a->angular, lead_a)), cross(sliding, line_turn)),
        cross(b->angular, frame_turn)};

    if (!mask_any(wide_greater(squared_turn, bundle->free_swing * bundle->free_swing)))
        return curvature;
    Wide share = damped_share(bundle, squared_turn);
    bundle->a.arm = add_scaled(bundle->a.arm, lead_a, share);
    bundle->b.arm = add_scaled(bundle->b.arm, lead_b, share);
    for (int i = 0; i < SPRING_SLOT; i++)
        geometry->axis[i] =
            add_scaled(geometry->axis[i],
                       cross(i < ANGULAR_SLOT ? line_turn : frame_turn, geometry->axis[i]), share);
    return (WideSpatial){scale(curvature.linear, 1.0f - share),
                         scale(curvature.angular, 1.0f - share)};
}

/// Leaves it rigid, and as strong as its joint. A little more, so that reaching that breaks it.
WIDE_INLINE void begin_row(JointBundle *bundle, int i, Wide3 axis) {
    WideRow *row = &bundle->row[i];
    bool is_angular = bundle->is_angular[i];
    row->axis = axis;
    row->high = 1.01f * bundle->is_intact * (is_angular ? bundle->most_torque : bundle->most_force);
    row->low = -row->high;
    row->bias = row->error = row->compliance = wide(0);
}

WIDE_INLINE void weaken(WideRow *row, Wide most) {
    row->high = wide_min(row->high, most);
    row->low = -row->high;
}

/// The change of the relative velocity, for a unit impulse on a row.
WIDE_INLINE WideSpatial row_response(const JointBundle *bundle, int i) {
    const Wide3 axis = bundle->row[i].axis;
    const bool is_angular = bundle->is_angular[i];
    Wide3 a = apply_inverse_inertia(&bundle->a, is_angular ? axis : cross(bundle->a.arm, axis)),
          b = apply_inverse_inertia(&bundle->b, is_angular ? axis : cross(bundle->b.arm, axis));
    Wide3 linear = add(cross(a, bundle->a.arm), cross(b, bundle->b.arm));
    if (!is_angular)
        linear = add_scaled(linear, axis, bundle->a.inverse_mass + bundle->b.inverse_mass);
    return (WideSpatial){linear, add(a, b)};
}

// Limit.  low <= x <= high, of which only the nearer is kept.  Short of it, x may just get there:
//
//     J v + (x - high) / h <= 0,  p <= 0        or        J v + (x - low) / h >= 0,  p >= 0
WIDE_INLINE void make_limit(WideRow *row, Wide position, Wide low, Wide high, Wide speed, float h) {
    Mask is_upper = wide_greater(position + h * speed, 0.5f * (low + high));
    Mask is_fixed = wide_less(high - low, wide(LINEAR_SLOP));
    Wide past = position - wide_select(is_upper, high, low);
    row->error = wide_select(is_upper, wide_max(past, wide(0)), wide_min(past, wide(0)));
    row->error = wide_select(is_fixed, position - low, row->error);
    row->bias = wide_if(mask_not(is_fixed), (past - row->error) * (1 / h));
    weaken(row, wide_if(wide_less(wide_abs(past), wide(0.1f * UNLIMITED)), row->high));
    row->low = wide_if(mask_or(is_fixed, is_upper), row->low);
    row->high = wide_if(mask_or(is_fixed, mask_not(is_upper)), row->high);
}

// Spring of stiffness k and damping c, which had the speed u before this substep:
//
//     p = -h k (x - target + h (s v - t u)) - h c v
//
// With s = t = 1/4 that is Newmark's (1959) average acceleration, which is stable and keeps the
// energy. A spring that is too stiff for the substep would only ring, so it tends to s = 1, t = 0.
WIDE_INLINE void make_spring(JointBundle *bundle, int i, Wide position, float h) {
    JointExtras *extras = extras_of(bundle);
    WideRow *row = &bundle->row[i];
    WideSpatial moved = row_response(bundle, i);
    Wide response = along_row(bundle, i, &moved);
    Wide k = h * extras->stiffness;
    Wide rings = wide_clamp(0.25f * h * k * response - 1.0f, wide(0), wide(1));
    Wide damping = h * (h * extras->stiffness * (0.25f + 0.75f * rings) + extras->damping);
    Mask acts = wide_greater(damping, wide(1e-20f));
    row->compliance = wide_if(acts, 1.0f / wide_max(damping, wide(1e-20f)));
    row->bias = row->compliance * k
                * (position - extras->target - 0.25f * h * (1.0f - rings) * extras->speed);
    weaken(row, wide_if(acts, row->high));
}

// Motor.  J v = speed,  |p| <= h limit.  A servo's speed is that which would close in on its target
// at BIAS_RATE. It asks for nothing that a limit forbids, or the two would strain against each
// other with all of its strength. Friction is a motor with a speed of zero.
WIDE_INLINE void make_motor(JointBundle *bundle, WideRow *row, Wide position, float h) {
    JointExtras *extras = extras_of(bundle);
    Wide fastest = wide_abs(extras->motor_speed);
    Wide closing = wide_clamp(BIAS_RATE * (extras->target - position), -fastest, fastest);
    Wide speed = wide_select(wide_positive(extras->is_servo), closing, extras->motor_speed);
    Wide allowed = wide_clamp(position, extras->low, extras->high);
    row->bias =
        -wide_clamp(speed, (extras->low - allowed) * (1 / h), (extras->high - allowed) * (1 / h));
    row->error = position - allowed;
    weaken(row, h * extras->motor_limit);
}

WIDE_INLINE void make_rows(JointBundle *bundle, const Geometry *geometry, const WideSpatial *a,
                           const WideSpatial *b, float h) {
    for (int i = 0; i < bundle->equalities; i++) {
        int slot = bundle->slot[i];
        begin_row(bundle, i, geometry->axis[slot]);
        bundle->row[i].error = geometry->error[slot];
        if (bundle->kind != LOCK_JOINT) continue;
        Mask in_use = has_slot(bundle, slot);
        bundle->row[i].axis = select3(in_use, geometry->axis[slot], wide3(0, 0, 0));
        bundle->row[i].error = wide_if(in_use, geometry->error[slot]);
    }
    if (bundle->count == bundle->equalities) return;
    JointExtras *extras = extras_of(bundle);
    const WideSpatial relative = relative_velocity(bundle, a, b);
    for (int i = bundle->equalities; i < bundle->count; i++) {
        WideRow *row = &bundle->row[i];
        if (bundle->slot[i] == CONE_SLOT) {
            begin_row(bundle, i, geometry->swing_axis);
            make_limit(row, geometry->swing, wide(-4 * UNLIMITED), extras->cone, wide(0), h);
            continue;
        }
        begin_row(bundle, i, geometry->axis[bundle->is_angular[i] ? ANGULAR_SLOT : LINEAR_SLOT]);
        extras->speed = along_row(bundle, i, &relative);
        switch (bundle->slot[i]) {
        case SPRING_SLOT: make_spring(bundle, i, geometry->position, h); break;
        case MOTOR_SLOT: make_motor(bundle, row, geometry->position, h); break;
        case FRICTION_SLOT: weaken(row, h * extras->friction); break;
        default: make_limit(row, geometry->position, extras->low, extras->high, extras->speed, h);
        }
    }
}

/// Eliminates the equalities from K = J M^-1 J^T + compliance, as L D L^T does. A row's factors are
/// its part of L for each equality, and then what is left of K for each bounded row before it. So a
/// limit or a motor meets the inertia that the joint leaves it.
WIDE_INLINE void factor_rows(JointBundle *bundle, Mask is_due) {
    for (int i = 0; i < bundle->count; i++) {
        WideRow *row = &bundle->row[i];
        const WideSpatial response = row_response(bundle, i);
        Wide left[MAX_JOINT_ROWS], own = wide(0), *factor = factors_of(bundle, i);
        for (int j = 0; j <= i; j++) {
            const WideRow *other = &bundle->row[j];
            Wide k = own = along_row(bundle, j, &response);
            for (int e = 0; e < j && e < bundle->equalities; e++)
                k -= left[e] * factors_of(bundle, j)[e];
            left[j] = k;
            if (j < i)
                factor[j] = wide_select(
                    is_due, j < bundle->equalities ? k * other->inverse_pivot : k, factor[j]);
        }
        Wide pivot = wide_max(left[i], wide(0)) + REGULARISATION * own + row->compliance;
        row->inverse_pivot = wide_select(
            is_due, wide_if(wide_greater(own, wide(1e-18f)), 1.0f / wide_max(pivot, wide(1e-30f))),
            row->inverse_pivot);
    }
}

/// In the coming substep. The last one's would lag, and that would slowly make energy.
WIDE_INLINE WideSpatial expected_velocity(const JointBundle *bundle, const Batch *batch,
                                          const uint32_t *rows, WideSpatial now) {
    now.angular = add(now.angular, xyz(wide_gather(ROWS(batch->attitude, gain.angular, rows))));
    if (joint_kind_slides(bundle->kind))
        now.linear = add(now.linear, xyz(wide_gather(ROWS(batch->attitude, gain.linear, rows))));
    return now;
}

void WIDE(make_joint_rows)(JointBundle *bundle, const Batch *batch, size_t lane, float elapsed) {
    if (is_point(bundle)) {
        WIDE(make_point_rows)(bundle, batch, lane, elapsed);
        return;
    }
    Geometry geometry;
    geometry.position = geometry.swing = wide(0);
    geometry.swing_axis = geometry.axis_b = geometry.axis[3] = geometry.axis[4] = geometry.axis[5] =
        wide3(0, 0, 0);
    measure(bundle, batch, lane, &geometry);
    WideSpatial a = gather_spatial(batch->velocity, &batch->joint_rows_a[lane]),
                b = gather_spatial(batch->velocity, &batch->joint_rows_b[lane]);
    WideSpatial next_a = expected_velocity(bundle, batch, &batch->joint_rows_a[lane], a),
                next_b = expected_velocity(bundle, batch, &batch->joint_rows_b[lane], b);
    WideSpatial curvature = follow_arcs(bundle, &geometry, &next_a, &next_b, batch->substep);
    make_rows(bundle, &geometry, &a, &b, batch->substep);
    for (int i = 0; i < bundle->count; i++) {
        WideRow *row = &bundle->row[i];
        row->bias += along_row(bundle, i, &curvature);
        row->impulse = wide_clamp(row->impulse, row->low, row->high);
    }
    Mask is_due = needs_factoring(bundle, batch, &a, &b, elapsed);
    if (mask_any(mask_and(is_due, wide_positive(bundle->iterates)))) factor_rows(bundle, is_due);
}
