// Copies manifolds into bundles before the substeps, and the forces back after them.

#include "server/physics/wide/bundle.h"
#include "server/physics/wide/kernels.h"
#include "server/physics/wide/manifold.h"

/// How each of the six speeds answers each of the six impulses: J M^-1 J^T. The normal ones come
/// first, and only the upper triangle is filled.
typedef struct {
    Wide at[6][6];
} Response;

WIDE_INLINE void add_response(Response *response, const Bundle *bundle, const BundleBody *side) {
    const Wide3 *axis = bundle->frame.axis;
    const Wide3 jacobian[6] = {
        cross(side->arm, axis[2]), negate(axis[1]),           axis[0],
        cross(side->arm, axis[0]), cross(side->arm, axis[1]), scale(axis[2], bundle->twist_radius),
    };
    UNROLLED for (int i = 0; i < 6; i++) {
        Wide3 spin = apply_inverse_inertia(side, jacobian[i]);
        UNROLLED for (int j = i; j < 6; j++) response->at[i][j] += dot(spin, jacobian[j]);
    }
    response->at[0][0] += side->inverse_mass;
    response->at[3][3] += side->inverse_mass;
    response->at[4][4] += side->inverse_mass;
}

/// One mass serves all three slips, so that sliding friction ends up straight against the motion.
/// It is the inverse of a bound on the largest eigenvalue, by Gershgorin's theorem.
WIDE_INLINE Wide friction_mass(const Response *response) {
    const Wide(*k)[6] = response->at;
    Wide half_difference = 0.5f * (k[3][3] - k[4][4]);
    Wide sliding = 0.5f * (k[3][3] + k[4][4])
                   + wide_sqrt(half_difference * half_difference + k[3][4] * k[3][4]);
    return 1.0f / (wide_max(sliding, k[5][5]) + wide_sqrt(k[3][5] * k[3][5] + k[4][5] * k[4][5]));
}

WIDE_INLINE void prepare_masses(Bundle *bundle) {
    Response response = {0};
    add_response(&response, bundle, &bundle->a);
    add_response(&response, bundle, &bundle->b);
    Wide(*k)[6] = response.at;
    UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) {
        BundlePoint *point = &bundle->point[i];
        point->response = (Wide3){at_point((Wide3){k[0][0], k[0][1], k[0][2]}, point),
                                  at_point((Wide3){k[0][1], k[1][1], k[1][2]}, point),
                                  at_point((Wide3){k[0][2], k[1][2], k[2][2]}, point)};
        point->mass = 1.0f
                      / wide_max(at_point(point->response, point),
                                 bundle->a.inverse_mass + bundle->b.inverse_mass);
    }
    UNROLLED for (int i = 0; i < 3; i++) bundle->coupling.axis[i] =
        (Wide3){k[i][3], k[i][4], k[i][5]};
    bundle->friction_mass = friction_mass(&response);
}

WIDE_INLINE void load_manifolds(Bundle *bundle, const Batch *batch, size_t lane) {
    const Manifold *manifolds = batch->manifolds;
    const uint32_t *slots = &batch->slots[lane];
    Wide4 normal = wide_gather(ROWS(manifolds, normal, slots));
    Wide4 arm_b = wide_gather(ROWS(manifolds, arm_b, slots));
    bundle->frame = frame_from_normal(xyz(normal));
    bundle->friction = normal.w;
    bundle->a = load_bundle_body(batch, &batch->rows_a[lane],
                                 xyz(wide_gather(ROWS(manifolds, arm_a, slots))));
    bundle->b = load_bundle_body(batch, &batch->rows_b[lane], xyz(arm_b));
    bundle->twist_radius = arm_b.w;
    bundle->total = wide(0);

    Wide x[MANIFOLD_POINTS], y[MANIFOLD_POINTS], gap[MANIFOLD_POINTS], force[MANIFOLD_POINTS];
    gather_points(x, ROWS(manifolds, x, slots));
    gather_points(y, ROWS(manifolds, y, slots));
    gather_points(gap, ROWS(manifolds, gap, slots));
    gather_points(force, ROWS(manifolds, force, slots));
    Wide friction_limit = wide(0);
    UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) {
        bundle->point[i].x = x[i];
        bundle->point[i].y = y[i];
        bundle->point[i].gap = gap[i];
        bundle->point[i].impulse = force[i] * batch->substep;
        friction_limit += bundle->point[i].impulse * bundle->friction;
    }

    Wide4 friction = wide_gather(ROWS(manifolds, friction_force, slots));
    Wide3 friction_impulse = scale(to_local(&bundle->frame, xyz(friction)), wide(batch->substep));
    friction_impulse.z = wide_clamp(friction.w * batch->substep * wide_invert(bundle->twist_radius),
                                    -friction_limit, friction_limit);
    friction_impulse.z =
        wide_if(wide_greater(bundle->twist_radius, wide(1e-5f)), friction_impulse.z);
    bundle->friction_impulse = friction_impulse;
}

/// Past MAX_ARM_TURN, two terms of a series no longer describe a body's turning.
WIDE_INLINE WideSpatial slow_motion(const Batch *batch, const uint32_t *rows) {
    const float fastest = MAX_ARM_TURN / batch->step_seconds;
    WideSpatial motion = gather_spatial(batch->velocity, rows);
    motion.angular =
        select3(wide_less(dot(motion.angular, motion.angular), wide(fastest * fastest)),
                motion.angular, wide3(0, 0, 0));
    return motion;
}

WIDE_INLINE Mask is_turning_kinematic(const BundleBody *body, WideSpatial motion) {
    return mask_and(mask_not(wide_positive(body->inverse_mass)),
                    wide_positive(dot(motion.angular, motion.angular)));
}

/// A kinematic face takes its normal along, which adds (wa x n) . dv to the gap's acceleration:
/// half of Coriolis's, of which the arms give the rest.
WIDE_INLINE void turn_normal(Bundle *bundle, WideSpatial a, WideSpatial b, Mask tilts,
                             float half_step) {
    Wide3 *axis = bundle->frame.axis;
    const Wide3 rate = cross(a.angular, axis[2]),
                turn = scale(cross(axis[2], rate), wide(0.5f * half_step));
    const Wide3 slip = sub(add(b.linear, cross(b.angular, bundle->b.arm)),
                           add(a.linear, cross(a.angular, bundle->a.arm)));
    const WideQuat swing = normalise_quat(xyzw(turn, wide(1)));
    // The arms are those of the middle of the step, and the velocities those of its start.
    const Wide3 then =
        add_scaled(slip, to_world(&bundle->frame, bundle->centripetal), wide(-half_step));
    bundle->centripetal.z =
        wide_select(tilts, bundle->centripetal.z + dot(rate, then), bundle->centripetal.z);
    UNROLLED for (int i = 0; i < 3; i++) axis[i] = select3(tilts, rotate(swing, axis[i]), axis[i]);
}

/// For a lasting contact, so that a crate keeps its seat on a turntable, and a block tips without
/// hopping. The arm of a round shape turns only as far as its core; its radius stays along the
/// normal. On a box A, the point goes where B, the smaller or the rounder, takes it.
///
/// An impact may stop the turning, so what that can add to a speed is held to IMPACT_SPEED. But
/// nothing stops a kinematic body, and what it whirls round would sink into it. So would a
/// wobbling coin's rim.
WIDE_INLINE void turn_arms(Bundle *bundle, const Batch *batch, size_t lane) {
    const float half_step = 0.5f * batch->step_seconds, most = IMPACT_SPEED / half_step;
    const uint32_t *rows_a = &batch->rows_a[lane], *rows_b = &batch->rows_b[lane];
    WideSpatial a = slow_motion(batch, rows_a), b = slow_motion(batch, rows_b);
    Wide radius_a = wide_gather(ROWS(batch->inverse_mass, yy, rows_a)).w,
         radius_b = wide_gather(ROWS(batch->inverse_mass, yy, rows_b)).w;
    Wide3 normal = bundle->frame.axis[2];
    Wide3 rate_b = cross(b.angular, add_scaled(bundle->b.arm, normal, radius_b));
    Wide3 rate_a = select3(wide_positive(radius_a),
                           cross(a.angular, add_scaled(bundle->a.arm, normal, -radius_a)),
                           add(rate_b, sub(b.linear, a.linear)));
    Mask is_rolling = mask_none();
    if (batch->rollings) {
        Wide4 on_a = wide_gather(ROWS(batch->rollings, passing_a, &batch->slots[lane])),
              on_b = wide_gather(ROWS(batch->rollings, passing_b, &batch->slots[lane]));
        is_rolling = wide_positive(on_b.w);
        rate_b = select3(is_rolling, sub(cross(b.angular, bundle->b.arm), xyz(on_b)), rate_b);
        Wide3 general_a =
            select3(wide_positive(on_a.w), sub(cross(a.angular, bundle->a.arm), xyz(on_a)),
                    add(rate_b, sub(b.linear, a.linear)));
        rate_a = select3(is_rolling, general_a, rate_a);
    }
    Wide3 inward_a = cross(a.angular, rate_a), inward_b = cross(b.angular, rate_b);
    Mask is_carried =
        mask_or(is_turning_kinematic(&bundle->a, a), is_turning_kinematic(&bundle->b, b));
    Wide squared = wide_if(mask_not(mask_or(is_carried, is_rolling)),
                           dot(inward_a, inward_a) + dot(inward_b, inward_b));
    Mask is_touching = wide_less(bundle->point[0].gap, wide(LINEAR_SLOP));
    Wide share =
        wide_if(mask_or(wide_positive(total_load(bundle)), mask_and(is_carried, is_touching)),
                most * most / wide_max(squared, wide(most * most)));
    bundle->a.arm = add_scaled(bundle->a.arm, rate_a, share * half_step);
    bundle->b.arm = add_scaled(bundle->b.arm, rate_b, share * half_step);
    bundle->centripetal = to_local(&bundle->frame, scale(sub(inward_b, inward_a), share));
    Mask tilts = mask_and(is_turning_kinematic(&bundle->a, a), mask_not(wide_positive(radius_a)));
    if (mask_any(tilts))
        turn_normal(bundle, a, b, mask_and(tilts, wide_positive(share)), half_step);
}

WIDE_INLINE Wide3 total_impulse(const Bundle *bundle) {
    Wide3 sum = wide3(0, 0, 0);
    UNROLLED for (int i = 0; i < MANIFOLD_POINTS; i++) sum =
        add_normal_impulse(sum, &bundle->point[i], bundle->point[i].impulse);
    return sum;
}

/// Warm start: d += M^-1 J^T p, for the impulses that the contact has accumulated.
WIDE_INLINE void add_to_warm_delta(const Bundle *bundle, const Batch *batch, size_t lane) {
    WideSpatial a = gather_spatial(batch->warm_delta, &batch->rows_a[lane]),
                b = gather_spatial(batch->warm_delta, &batch->rows_b[lane]);
    apply_impulses(bundle, total_impulse(bundle), bundle->friction_impulse, &a, &b);
    scatter_spatial(batch->warm_delta, &batch->rows_a[lane], a);
    scatter_spatial(batch->warm_delta, &batch->rows_b[lane], b);
}

void WIDE(prepare)(const Batch *batch, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        for (size_t lane = (i + 1) * LANES; i + 1 < end && lane < (i + 2) * LANES; lane++) {
            __builtin_prefetch(&batch->manifolds[batch->slots[lane]].normal);
            __builtin_prefetch(&batch->manifolds[batch->slots[lane]].force);
        }
        Bundle *bundle = (Bundle *)batch->bundles + i;
        load_manifolds(bundle, batch, i * LANES);
        turn_arms(bundle, batch, i * LANES);
        prepare_masses(bundle);
        add_to_warm_delta(bundle, batch, i * LANES);
    }
}

/// Takes the body's present inertia, in the lanes where it has turned enough for that to differ.
WIDE_INLINE Mask follow_inertia(BundleBody *side, const Batch *batch, const uint32_t *rows) {
    const BundleBody now = load_bundle_body(batch, rows, side->arm);
    Wide3 change = add(abs3((Wide3){now.xx - side->xx, now.yy - side->yy, now.zz - side->zz}),
                       abs3((Wide3){now.xy - side->xy, now.xz - side->xz, now.yz - side->yz}));
    Mask is_due =
        wide_greater(change.x + change.y + change.z, STALE_INERTIA * (now.xx + now.yy + now.zz));
    side->xx = wide_select(is_due, now.xx, side->xx);
    side->xy = wide_select(is_due, now.xy, side->xy);
    side->xz = wide_select(is_due, now.xz, side->xz);
    side->yy = wide_select(is_due, now.yy, side->yy);
    side->yz = wide_select(is_due, now.yz, side->yz);
    side->zz = wide_select(is_due, now.zz, side->zz);
    return is_due;
}

/// Of the warm-start delta of one of its bodies, for the change of inertia from `old` to `side`.
WIDE_INLINE void trade_spin(const Batch *batch, const uint32_t *rows, const BundleBody *old,
                            const BundleBody *side, Wide3 torque) {
    Wide3 change = sub(apply_inverse_inertia(side, torque), apply_inverse_inertia(old, torque));
    Wide3 spin = xyz(wide_gather(ROWS(batch->warm_delta, angular, rows)));
    wide_scatter(ROWS(batch->warm_delta, angular, rows), xyzw(add(spin, change), wide(0)));
}

/// A jointed body's inertia turns in each substep. A contact that went on with the old one would
/// give a thin limb spin that its impulse does not pay for, and make energy without bound.
void WIDE(renew_inertia)(const Batch *batch, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        Bundle *bundle = (Bundle *)batch->bundles + i;
        const uint32_t *rows_a = &batch->rows_a[i * LANES], *rows_b = &batch->rows_b[i * LANES];
        const BundleBody a = bundle->a, b = bundle->b;
        Mask is_due = follow_inertia(&bundle->a, batch, rows_a);
        if (!mask_any(mask_or(is_due, follow_inertia(&bundle->b, batch, rows_b)))) continue;
        prepare_masses(bundle);
        WideSpatial on_b = world_impulse(bundle, total_impulse(bundle), bundle->friction_impulse);
        trade_spin(batch, rows_a, &a, &bundle->a,
                   negate(add(cross(a.arm, on_b.linear), on_b.angular)));
        trade_spin(batch, rows_b, &b, &bundle->b, add(cross(b.arm, on_b.linear), on_b.angular));
    }
}

void WIDE(reload_gaps)(const Batch *batch, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        Wide gap[MANIFOLD_POINTS];
        gather_points(gap, ROWS(batch->manifolds, gap, &batch->slots[i * LANES]));
        UNROLLED for (int j = 0; j < MANIFOLD_POINTS; j++)((Bundle *)batch->bundles)[i]
            .point[j]
            .gap = gap[j];
    }
}

void WIDE(warm_start)(const Batch *batch, size_t first, size_t end) {
    for (size_t i = first; i < end; i++)
        add_to_warm_delta((const Bundle *)batch->bundles + i, batch, i * LANES);
}

/// Friction that holds is a spring with no damping of its own. Starting the next step from halfway
/// between this one's first and last force gives it some, and leaves a steady force as it is.
WIDE_INLINE Wide4 settle_friction(Wide4 first, Wide4 last, Wide limit) {
    Wide3 change = sub(xyz(last), xyz(first));
    Wide back = wide_if(wide_less(dot(change, change), 0.25f * limit * limit), wide(-0.5f));
    return xyzw(add_scaled(xyz(last), change, back), last.w + back * (last.w - first.w));
}

void WIDE(store_forces)(const Batch *batch, size_t first, size_t end) {
    Manifold *manifolds = batch->manifolds;
    Wide per_second = wide(1 / batch->substep);
    for (size_t i = first; i < end; i++) {
        const Bundle *bundle = (const Bundle *)batch->bundles + i;
        const uint32_t *slots = &batch->slots[i * LANES];
        Wide force[MANIFOLD_POINTS];
        UNROLLED for (int j = 0; j < MANIFOLD_POINTS; j++) force[j] =
            bundle->point[j].impulse * per_second;
        scatter_points(ROWS(manifolds, force, slots), force);

        Wide3 friction_impulse = scale(bundle->friction_impulse, per_second);
        Wide3 friction = add_scaled(scale(bundle->frame.axis[0], friction_impulse.x),
                                    bundle->frame.axis[1], friction_impulse.y);
        wide_scatter(
            ROWS(manifolds, friction_force, slots),
            settle_friction(wide_gather(ROWS(manifolds, friction_force, slots)),
                            xyzw(friction, friction_impulse.z * bundle->twist_radius),
                            bundle->friction * (force[0] + force[1] + force[2] + force[3])));

        Wide4 arm_and_impulse = wide_gather(ROWS(manifolds, arm_a, slots));
        arm_and_impulse.w += bundle->total;
        wide_scatter(ROWS(manifolds, arm_a, slots), arm_and_impulse);
    }
}
