// The two passes over the contacts, after Erin Catto's soft step. The first treats them as stiff,
// overdamped springs, and the bodies move by its velocities. The second treats them as rigid, which
// takes back the speed that pushed overlapping bodies apart. It takes each contact's points in the
// reverse order, so that none is favoured.

#include "server/physics/arrays.h"
#include "server/physics/wide/bundle.h"
#include "server/physics/wide/kernels.h"

enum { DEEP_PASSES = 3 };  // over the points of one contact that is deep

typedef struct {
    Wide3 normal, slip;
} ContactMotion;

WIDE_INLINE ContactMotion relative_motion(const Bundle *bundle, const WideSpatial *a,
                                          const WideSpatial *b) {
    Wide3 at_a = add(a->linear, cross(a->angular, bundle->a.arm));
    Wide3 at_b = add(b->linear, cross(b->angular, bundle->b.arm));
    Wide3 linear = to_local(&bundle->frame, sub(at_b, at_a));
    Wide3 angular = to_local(&bundle->frame, sub(b->angular, a->angular));
    return (ContactMotion){{linear.z, -angular.y, angular.x},
                           {linear.x, linear.y, angular.z * bundle->twist_radius}};
}

/// A substep's velocity stands for its middle.
WIDE_INLINE ContactMotion contact_speed(const Batch *batch, const Bundle *bundle,
                                        const WideSpatial *a, const WideSpatial *b) {
    const float time = batch->now + 0.5f * (batch->substep - batch->step_seconds);
    ContactMotion speed = relative_motion(bundle, a, b);
    speed.slip.x += bundle->centripetal.x * time;
    speed.slip.y += bundle->centripetal.y * time;
    speed.normal.x += bundle->centripetal.z * time;
    return speed;
}

/// J (delta pose), at the start of the substep.
WIDE_INLINE Wide3 contact_move(const Batch *batch, const Bundle *bundle, const uint32_t *rows_a,
                               const uint32_t *rows_b) {
    WideSpatial a = gather_spatial(batch->delta_pose, rows_a),
                b = gather_spatial(batch->delta_pose, rows_b);
    Wide3 moved = relative_motion(bundle, &a, &b).normal;
    moved.x += bundle->centripetal.z * (0.5f * batch->now * (batch->now - batch->step_seconds));
    return moved;
}

// Normal constraint, soft.  C = gap + J (delta pose) >= 0,  p >= 0,  m = 1 / (J M^-1 J^T)
//
// Apart (C > DAMPING_REACH), it is speculative, and may just close in this substep of length h:
//
//     dp = -m (dC/dt + (C - DAMPING_REACH) / h)
//
// Touching, it is an implicit spring and damper, of stiffness m w^2 and damping m w^2 (1 / b - h),
// where w = SPRING_STIFFNESS / h and b is the bias rate:
//
//     dp = -(1 - s) m (dC/dt + b C) - s p        s = 1 / (1 + w^2 h / b)
//
// b C is at least -MAX_BIAS_SPEED. `push_speed` limits the speed at which the spring parts the
// bodies, but not the load that it can bear. `moved` is J (delta pose).
WIDE_INLINE Wide soft_change(BundlePoint *point, Wide3 normal_speed, Wide3 moved, Wide push_speed,
                             Softness softness) {
    Wide gap = point->gap + at_point(moved, point);
    Mask apart = wide_greater(gap, wide(DAMPING_REACH));
    point->speculative_speed = wide_max(gap - DAMPING_REACH, wide(0)) * softness.per_second;
    Wide mass = wide_select(apart, point->mass, (1 - softness.impulse_scale) * point->mass);
    Wide soft = mass * wide_max(gap * softness.bias_rate, wide(-MAX_BIAS_SPEED))
                + softness.impulse_scale * point->impulse;
    Wide wanted =
        wide_select(apart, mass * point->speculative_speed, wide_max(soft, -mass * push_speed));
    return -wanted - mass * at_point(normal_speed, point);
}

/// Keeps the accumulated impulse from pulling: p + dp >= 0.
WIDE_INLINE void apply_normal_impulse(BundlePoint *point, Wide change, Wide3 *normal_speed,
                                      Wide3 *normal_impulse) {
    change = wide_max(change, -point->impulse);
    point->impulse += change;
    *normal_speed = add_scaled(*normal_speed, point->response, change);
    *normal_impulse = add_normal_impulse(*normal_impulse, point, change);
}

// Friction and twist constraint.  slip = 0,  |f| <= mu (the sum of p)
//
//     f' = f - m_f slip,  shortened to that limit
//
// Sliding and twisting share the limit, and one scalar mass m_f. The slip includes the effect of
// this pass's `normal_impulse`. Returns f' - f.
WIDE_INLINE Wide3 solve_friction(Bundle *bundle, Wide3 slip, Wide3 normal_impulse) {
    slip = add(slip, to_world(&bundle->coupling, normal_impulse));
    Wide3 wanted = sub(bundle->friction_impulse, scale(slip, bundle->friction_mass));
    Wide share = wide_min(
        bundle->friction * total_load(bundle) / wide_max(length(wanted), wide(1e-15f)), wide(1));
    Wide3 friction_impulse = scale(wanted, share),
          change = sub(friction_impulse, bundle->friction_impulse);
    bundle->friction_impulse = friction_impulse;
    return change;
}

// Normal constraint, rigid, for the relax pass.  dC/dt + speculative speed >= 0,  p >= 0
//
//     dp = -m (dC/dt + speculative speed)
//
// The speculative speed is the soft pass's, and is zero for a point that touches.
WIDE_INLINE Wide rigid_change(const BundlePoint *point, Wide3 normal_speed) {
    return -point->mass * (at_point(normal_speed, point) + point->speculative_speed);
}

// A contact's points and its friction are one long chain of arithmetic, each link of which waits
// for the last. So a few bundles of one colour go through each stage together, and the CPU overlaps
// them.

enum { INTERLEAVED = 4 };

/// A bundle, part of the way through a pass.
typedef struct {
    WideSpatial a, b;
    ContactMotion speed;
    Wide3 moved, normal_impulse, friction_impulse;
} Visit;

WIDE_INLINE void begin_visit(Visit *visit, const Batch *batch, size_t i) {
    visit->a = gather_spatial(batch->velocity, &batch->rows_a[i * LANES]);
    visit->b = gather_spatial(batch->velocity, &batch->rows_b[i * LANES]);
    visit->speed = contact_speed(batch, (Bundle *)batch->bundles + i, &visit->a, &visit->b);
    visit->normal_impulse = wide3(0, 0, 0);
}

WIDE_INLINE void end_visit(Visit *visit, const Batch *batch, size_t i) {
    WideSpatial a = visit->a, b = visit->b;
    apply_impulses((Bundle *)batch->bundles + i, visit->normal_impulse, visit->friction_impulse, &a,
                   &b);
    scatter_spatial(batch->velocity, &batch->rows_a[i * LANES], a);
    scatter_spatial(batch->velocity, &batch->rows_b[i * LANES], b);
}

WIDE_INLINE size_t interleaved_count(const Batch *batch, size_t first, size_t end) {
    return chunk_length(first, end < batch->colour_ends[first] ? end : batch->colour_ends[first],
                        INTERLEAVED);
}

void WIDE(solve)(const Batch *batch, size_t first, size_t end) {
    const Softness softness = softness_for(batch->substep);
    for (size_t count; first < end; first += count) {
        count = interleaved_count(batch, first, end);
        Bundle *bundles = (Bundle *)batch->bundles + first;
        Visit visits[INTERLEAVED];
        for (size_t n = 0, i = first; n < count; n++, i++) {
            visits[n].moved = contact_move(batch, &bundles[n], &batch->rows_a[i * LANES],
                                           &batch->rows_b[i * LANES]);
            begin_visit(&visits[n], batch, i);
        }
        for (int j = 0; j < batch->points[first]; j++) {
            for (size_t n = 0; n < count && j < batch->points[first + n]; n++) {
                Visit *visit = &visits[n];
                BundlePoint *point = &bundles[n].point[j];
                Wide push_speed = wide_load(&batch->push_speeds[(first + n) * LANES]);
                apply_normal_impulse(
                    point,
                    soft_change(point, visit->speed.normal, visit->moved, push_speed, softness),
                    &visit->speed.normal, &visit->normal_impulse);
            }
        }
        for (size_t n = 0; n < count; n++) {
            bundles[n].total += total_load(&bundles[n]);
            visits[n].friction_impulse =
                solve_friction(&bundles[n], visits[n].speed.slip, visits[n].normal_impulse);
        }
        for (size_t n = 0; n < count; n++) end_visit(&visits[n], batch, first + n);
    }
}

void WIDE(relax)(const Batch *batch, size_t first, size_t end) {
    for (size_t count; first < end; first += count) {
        count = interleaved_count(batch, first, end);
        Bundle *bundles = (Bundle *)batch->bundles + first;
        Visit visits[INTERLEAVED];
        for (size_t n = 0; n < count; n++) begin_visit(&visits[n], batch, first + n);
        for (int j = batch->points[first] - 1; j >= 0; j--) {
            for (size_t n = 0; n < count && j < batch->points[first + n]; n++) {
                Visit *visit = &visits[n];
                BundlePoint *point = &bundles[n].point[j];
                apply_normal_impulse(point, rigid_change(point, visit->speed.normal),
                                     &visit->speed.normal, &visit->normal_impulse);
            }
        }
        for (size_t n = 0; n < count; n++) {
            bundles[n].total += visits[n].normal_impulse.x;
            visits[n].friction_impulse =
                solve_friction(&bundles[n], visits[n].speed.slip, visits[n].normal_impulse);
        }
        for (size_t n = 0; n < count; n++) end_visit(&visits[n], batch, first + n);
    }
}

WIDE_INLINE Mask lanes_with(uint32_t bits) {
    float flags[LANES];
    for (size_t lane = 0; lane < LANES; lane++) flags[lane] = (float)(bits >> lane & 1);
    return wide_positive(wide_load(flags));
}

// A spring's stiffness goes with its bodies' mass, so under a great load a light body would sink
// without end. Once that is deep in a static body, a rigid constraint follows all the springs and
// their friction, and lets no point get deeper than it began the step:
//
//     dp = -m (dC/dt + max(C - min(gap, 0), 0) / h),  of which the sum over the pass is at least 0
//
// It leaves pushing out to the spring. Between two static bodies, each would push the body into the
// other, and the warm start would swing it ever harder.
void WIDE(hold_sunk)(const Batch *batch, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        if (!batch->deep_lanes[i].sunk) continue;
        Bundle *bundle = (Bundle *)batch->bundles + i;
        const Mask sunk = lanes_with(batch->deep_lanes[i].sunk);
        const uint32_t *rows_a = &batch->rows_a[i * LANES], *rows_b = &batch->rows_b[i * LANES];
        const Wide3 moved = contact_move(batch, bundle, rows_a, rows_b);
        WideSpatial a = gather_spatial(batch->velocity, rows_a),
                    b = gather_spatial(batch->velocity, rows_b);
        Wide3 speed = contact_speed(batch, bundle, &a, &b).normal, impulse = wide3(0, 0, 0);
        Wide added[MANIFOLD_POINTS] = {0};
        for (int visit = 0; visit < DEEP_PASSES * batch->points[i]; visit++) {
            const int j = visit % batch->points[i];
            BundlePoint *point = &bundle->point[j];
            Wide room = wide_max(wide_max(point->gap, wide(0)) + at_point(moved, point), wide(0));
            Wide change = -point->mass * (at_point(speed, point) + room / batch->substep);
            change = wide_if(sunk, wide_max(change, -added[j]));
            added[j] += change;
            apply_normal_impulse(point, change, &speed, &impulse);
        }
        bundle->total += impulse.x;
        apply_impulses(bundle, impulse, wide3(0, 0, 0), &a, &b);
        scatter_spatial(batch->velocity, rows_a, a);
        scatter_spatial(batch->velocity, rows_b, b);
    }
}

/// A deep overlap is undone at a speed that would show if any of it stayed, so it is relaxed in
/// every substep, and by more passes.
void WIDE(relax_deep)(const Batch *batch, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        if (!batch->deep_lanes[i].deep) continue;
        Bundle *bundle = (Bundle *)batch->bundles + i;
        Mask deep = mask_and(lanes_with(batch->deep_lanes[i].deep),
                             wide_less(bundle->point[0].gap, wide(-DEEP_OVERLAP)));
        if (!mask_any(deep)) continue;
        const uint32_t *rows_a = &batch->rows_a[i * LANES], *rows_b = &batch->rows_b[i * LANES];
        WideSpatial a = gather_spatial(batch->velocity, rows_a),
                    b = gather_spatial(batch->velocity, rows_b);
        Wide3 speed = contact_speed(batch, bundle, &a, &b).normal, impulse = wide3(0, 0, 0);
        for (int j = DEEP_PASSES * batch->points[i] - 1; j >= 0; j--) {
            BundlePoint *point = &bundle->point[j % batch->points[i]];
            apply_normal_impulse(point, wide_if(deep, rigid_change(point, speed)), &speed,
                                 &impulse);
        }
        bundle->total += impulse.x;
        apply_impulses(bundle, impulse, wide3(0, 0, 0), &a, &b);
        scatter_spatial(batch->velocity, rows_a, a);
        scatter_spatial(batch->velocity, rows_b, b);
    }
}

/// The bodies' velocities once the first substep has added the warm-start delta.
WIDE_INLINE WideSpatial foresee(const Batch *batch, const uint32_t *rows, WideSpatial warm_delta) {
    WideSpatial now = gather_spatial(batch->velocity, rows);
    return (WideSpatial){add(now.linear, warm_delta.linear), add(now.angular, warm_delta.angular)};
}

// When a heavy body leaves a light one, the forces that bore it would fling the light one, by more
// than a pass over single points takes back. So all of a contact's impulses P are scaled together,
// until its centre of pressure parts no faster than IMPACT_SPEED:
//
//     P' = (1 - s) P,  s = (dC/dt - IMPACT_SPEED) / (J M^-1 J^T P),  at least 0
//
// Down a stack of n that would take n^2 passes, so a large s is made 1, and then it takes n. So is
// any s of a contact that is parting already: joints that oppose P make its response far less.
void WIDE(unload)(const Batch *batch, size_t first, size_t end) {
    const Wide3 zero = wide3(0, 0, 0);
    for (size_t i = first; i < end; i++) {
        Bundle *bundle = (Bundle *)batch->bundles + i;
        Wide load = total_load(bundle);
        Mask heavy = wide_greater(load * (bundle->a.inverse_mass + bundle->b.inverse_mass),
                                  wide(HEAVY_LOAD_SPEED));
        if (!mask_any(heavy)) continue;
        Wide3 impulse = zero;
        UNROLLED for (int j = 0; j < MANIFOLD_POINTS; j++) impulse =
            add_normal_impulse(impulse, &bundle->point[j], bundle->point[j].impulse);
        WideSpatial a = {zero, zero}, b = a;
        apply_impulses(bundle, impulse, bundle->friction_impulse, &a, &b);
        Wide response = dot(impulse, relative_motion(bundle, &a, &b).normal);

        const uint32_t *rows_a = &batch->rows_a[i * LANES], *rows_b = &batch->rows_b[i * LANES];
        WideSpatial warm_a = gather_spatial(batch->warm_delta, rows_a),
                    warm_b = gather_spatial(batch->warm_delta, rows_b);
        a = foresee(batch, rows_a, warm_a);
        b = foresee(batch, rows_b, warm_b);
        Wide excess =
            dot(impulse, contact_speed(batch, bundle, &a, &b).normal) - IMPACT_SPEED * load;
        Wide share = wide_if(heavy, wide_max(excess / wide_max(response, wide(1e-30f)), wide(0)));
        Mask is_lost = wide_greater(share, wide(LOST_LOAD_SHARE));
        if (mask_any(wide_positive(share))) {
            a = gather_spatial(batch->velocity, rows_a);
            b = gather_spatial(batch->velocity, rows_b);
            Wide parting = dot(impulse, contact_speed(batch, bundle, &a, &b).normal);
            is_lost = mask_or(is_lost, mask_and(wide_positive(share),
                                                wide_greater(parting, IMPACT_SPEED * load)));
        }
        share = wide_select(is_lost, wide(1), share);

        apply_impulses(bundle, scale(impulse, -share), scale(bundle->friction_impulse, -share),
                       &warm_a, &warm_b);
        scatter_spatial(batch->warm_delta, rows_a, warm_a);
        scatter_spatial(batch->warm_delta, rows_b, warm_b);
        UNROLLED for (int j = 0; j < MANIFOLD_POINTS; j++) bundle->point[j].impulse *= 1.0f - share;
        bundle->friction_impulse = scale(bundle->friction_impulse, 1.0f - share);
    }
}
