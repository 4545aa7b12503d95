// The two passes of each substep, after Erin Catto's soft step. The first treats contacts as stiff,
// overdamped springs, and the bodies move by its velocities. The second treats them as rigid, which
// takes back the speed that pushed overlapping bodies apart.
//
// The second takes each contact's points in the reverse order, so that none is favoured.

#include "server/physics/wide/bundle.h"
#include "server/physics/wide/kernels.h"

/// 1/s: the rate at which a spring undoes an overlap. It does not grow with the substep rate, so
/// that a spring which stiffens under a load lifts it gently. Long substeps need a lower one.
static const float RECOVERY = 18, RECOVERY_PER_SUBSTEP = 0.0375f;

/// m: a spring's damping reaches this far out. The stiffest sag by less than a gap's rounding, and
/// would otherwise rattle.
static const float SKIN = 2e-5f;

/// m of overlap.
static const float DEEP = 0.02f;

/// m/s: a deep overlap pushes no harder than one that would be undone at this speed.
static const float HARDEST_PUSH = 2;

typedef struct {
    Wide3 pressing, slip;
} Freedoms;

typedef struct {
    float per_second;  // substeps
    float recovery;    // 1/s
    float give;        // the share of its impulse that a spring gives up in each substep
} Spring;

WIDE_INLINE Spring spring_for(float substep) {
    float per_second = 1 / substep,
          recovery = float_min(RECOVERY, RECOVERY_PER_SUBSTEP * per_second);
    return (Spring){per_second, recovery,
                    1 / (1 + SPRING_STIFFNESS * SPRING_STIFFNESS * per_second / recovery)};
}

WIDE_INLINE Freedoms relative_motion(const Bundle *bundle, const WideTwist *a, const WideTwist *b) {
    Wide3 at_a = add(a->linear, cross(a->angular, bundle->a.arm));
    Wide3 at_b = add(b->linear, cross(b->angular, bundle->b.arm));
    Wide3 linear = to_local(&bundle->frame, sub(at_b, at_a));
    Wide3 angular = to_local(&bundle->frame, sub(b->angular, a->angular));
    return (Freedoms){{linear.z, -angular.y, angular.x},
                      {linear.x, linear.y, angular.z * bundle->twist_radius}};
}

/// The change to a point's impulse that its spring asks for, given how far the bodies have moved.
/// `push` limits the speed at which it parts them, but not the load that it can bear.
WIDE_INLINE Wide spring_change(BundlePoint *point, Wide3 pressing, Wide3 moved, Wide push,
                               Spring spring) {
    Wide gap = point->gap + at_point(moved, point);
    Mask apart = wide_greater(gap, wide(SKIN));
    point->room = wide_max(gap - SKIN, wide(0)) * spring.per_second;
    Wide mass = wide_select(apart, point->mass, (1 - spring.give) * point->mass);
    Wide soft =
        mass * wide_max(gap * spring.recovery, wide(-HARDEST_PUSH)) + spring.give * point->impulse;
    Wide wanted = wide_select(apart, mass * point->room, wide_max(soft, -mass * push));
    return -wanted - mass * at_point(pressing, point);
}

WIDE_INLINE void press_point(BundlePoint *point, Wide change, Wide3 *pressing, Wide3 *press) {
    change = wide_max(change, -point->impulse);
    point->impulse += change;
    *pressing = add_scaled(*pressing, point->response, change);
    *press = add_press(*press, point, change);
}

WIDE_INLINE Wide total_load(const Bundle *bundle) {
    const BundlePoint *point = bundle->point;
    return (point[0].impulse + point[1].impulse) + (point[2].impulse + point[3].impulse);
}

/// Coulomb friction, with sliding and twisting sharing one limit. Returns the change of grip.
/// A substep's velocity stands for its middle, which is `time` seconds into the step.
WIDE_INLINE Wide3 update_grip(Bundle *bundle, Wide3 slip, Wide3 press, float time) {
    slip.x += bundle->veer_x * time;
    slip.y += bundle->veer_y * time;
    slip = add(slip, to_world(&bundle->coupling, press));
    Wide3 wanted = sub(bundle->grip, scale(slip, bundle->slip_mass));
    Wide share = wide_min(
        bundle->friction * total_load(bundle) / wide_max(length(wanted), wide(1e-15f)), wide(1));
    Wide3 grip = scale(wanted, share), change = sub(grip, bundle->grip);
    bundle->grip = grip;
    return change;
}

WIDE_INLINE Wide rigid_change(const BundlePoint *point, Wide3 pressing) {
    return -point->mass * (at_point(pressing, point) + point->room);
}

/// One pass leaves a few per cent of a push, which matters only where the overlap is deep.
WIDE_INLINE void relax_deep(Bundle *bundle, int points, Wide3 *pressing, Wide3 *press) {
    Mask deep = wide_less(bundle->point[0].gap, wide(-DEEP));
    for (int j = 0; mask_any(deep) && j < 2 * points; j++) {
        BundlePoint *point = &bundle->point[j % points];
        press_point(point, wide_if(deep, rigid_change(point, *pressing)), pressing, press);
    }
}

void WIDE(solve)(const Batch *batch, size_t first, size_t end) {
    const Spring spring = spring_for(batch->substep);
    for (size_t i = first; i < end; i++) {
        Bundle *bundle = (Bundle *)batch->bundles + i;
        const uint32_t *rows_a = &batch->rows_a[i * LANES], *rows_b = &batch->rows_b[i * LANES];
        WideTwist a = gather_twist(batch->travel, rows_a), b = gather_twist(batch->travel, rows_b);
        Wide3 moved = relative_motion(bundle, &a, &b).pressing, press = wide3(0, 0, 0);
        a = gather_twist(batch->velocity, rows_a);
        b = gather_twist(batch->velocity, rows_b);
        Freedoms speed = relative_motion(bundle, &a, &b);

        Wide push = wide_load(&batch->pushes[i * LANES]);
        for (BundlePoint *point = bundle->point; point < bundle->point + batch->points[i]; point++)
            press_point(point, spring_change(point, speed.pressing, moved, push, spring),
                        &speed.pressing, &press);
        Wide3 grip = update_grip(bundle, speed.slip, press, batch->now + 0.5f * batch->substep);

        apply_impulses(bundle, press, grip, &a, &b);
        scatter_twist(batch->velocity, rows_a, a);
        scatter_twist(batch->velocity, rows_b, b);
    }
}

void WIDE(relax)(const Batch *batch, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        Bundle *bundle = (Bundle *)batch->bundles + i;
        const uint32_t *rows_a = &batch->rows_a[i * LANES], *rows_b = &batch->rows_b[i * LANES];
        WideTwist a = gather_twist(batch->velocity, rows_a),
                  b = gather_twist(batch->velocity, rows_b);
        Freedoms speed = relative_motion(bundle, &a, &b);

        Wide3 pressing = speed.pressing, press = wide3(0, 0, 0);
        for (int j = batch->points[i] - 1; j >= 0; j--)
            press_point(&bundle->point[j], rigid_change(&bundle->point[j], pressing), &pressing,
                        &press);
        relax_deep(bundle, batch->points[i], &pressing, &press);
        bundle->total += total_load(bundle);

        Wide3 grip = update_grip(bundle, speed.slip, press, batch->now + 0.5f * batch->substep);
        apply_impulses(bundle, press, grip, &a, &b);
        scatter_twist(batch->velocity, rows_a, a);
        scatter_twist(batch->velocity, rows_b, b);
    }
}
