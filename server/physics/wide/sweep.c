#include "server/physics/wide/sweep.h"

#include "server/physics/wide/kernels.h"

/// A shape's box reaches along the normal by at most sum |now + rate t| + curve t^2, and by never
/// more than `most`.
typedef struct {
    Wide3 now, rate;
    Wide curve, most;
} Extent;

WIDE_INLINE Extent extent_along(const WideShape *shape, Wide3 angular_velocity, Wide3 normal) {
    Extent extent = {
        .now = mul(to_local(&shape->frame, normal), shape->half),
        .rate = mul(to_local(&shape->frame, cross(normal, angular_velocity)), shape->half),
        // A half would do, if the axis of spin did not wander.
        .curve = 0.75f * length(angular_velocity) * tip_speed(shape, angular_velocity),
    };
    extent.most = wide_select(wide_positive(extent.curve), length(shape->half),
                              dot(abs3(extent.now), wide3(1, 1, 1)));
    return extent;
}

WIDE_INLINE Wide extent_at(const Extent *extent, Wide time) {
    Wide3 parts = abs3(add_scaled(extent->now, extent->rate, time));
    return parts.x + parts.y + parts.z + extent->curve * time * time;
}

/// The two bodies, seen along one normal.
typedef struct {
    Extent a, b;
    Wide separation;  // between the centres, less the radii and the gap that is sought
    Wide speed;       // at which the centres part
} Plane;

WIDE_INLINE Wide sought_gap(const Gap *start, SweepGoal goal) {
    return wide_min(-goal.depth, start->distance - goal.deeper);
}

WIDE_INLINE Plane plane_along(const MovingPair *moving, Wide3 normal, Wide sought) {
    const ShapePair *shapes = &moving->shapes;
    return (Plane){
        .a = extent_along(&shapes->a, moving->a.angular_velocity, normal),
        .b = extent_along(&shapes->b, moving->b.angular_velocity, normal),
        .separation = dot(shapes->offset, normal) - shapes->a.radius - shapes->b.radius - sought,
        .speed = dot(moving->velocity, normal),
    };
}

/// A lower bound, and concave in time.
WIDE_INLINE Wide separation_at(const Plane *plane, Wide time) {
    return plane->separation + plane->speed * time - extent_at(&plane->a, time)
           - extent_at(&plane->b, time);
}

/// Far from a body that spins fast, it is better to take it for a ball.
WIDE_INLINE Wide safe_time_as_balls(const Plane *plane) {
    return (plane->separation - plane->a.most - plane->b.most)
           * wide_invert(wide_max(-plane->speed, wide(0)));
}

WIDE_INLINE Mask holds_until(const Plane *plane, Wide time) {
    return mask_or(wide_positive(separation_at(plane, time)),
                   wide_greater(safe_time_as_balls(plane), time));
}

/// For how long a plane that does not hold until `late` is sure to.
WIDE_INLINE Wide safe_time(const Plane *plane, Wide late) {
    Wide early = wide(0), early_separation = separation_at(plane, early),
         late_separation = separation_at(plane, late);
    for (int i = 0; i < 5; i++) {
        Wide time = 0.5f * (early + late), separation = separation_at(plane, time);
        Mask open = wide_positive(separation);
        early = wide_select(open, time, early);
        early_separation = wide_select(open, separation, early_separation);
        late = wide_select(open, late, time);
        late_separation = wide_select(open, late_separation, separation);
    }
    // A chord's zero comes before that of a concave curve.
    Wide share = wide_clamp(early_separation * wide_invert(early_separation - late_separation),
                            wide(0), wide(1));
    return wide_max(early + (late - early) * share, safe_time_as_balls(plane));
}

Mask WIDE(sweep_is_needless)(const MovingPair *moving, const Gap *gap, SweepGoal goal) {
    Plane plane = plane_along(moving, gap->normal, sought_gap(gap, goal));
    return holds_until(&plane, wide(moving->seconds));
}

Wide WIDE(sweep)(MovingPair *moving, const Collider *collider, Gap *gap, SweepGoal goal) {
    Wide sought = sought_gap(gap, goal), near_enough = sought + 0.5f * goal.deeper;
    Wide time = wide(0);
    Mask advancing = mask_not(mask_none());
    for (int planes = 0; planes < MAX_SWEEP_ITERATIONS && mask_any(advancing); planes++) {
        Plane plane = plane_along(moving, gap->normal, sought);
        Wide left = moving->seconds - time;
        Mask clear = mask_and(advancing, holds_until(&plane, left));
        time = wide_select(clear, wide(NEVER), time);
        advancing = mask_and(advancing, mask_not(clear));
        if (!mask_any(advancing)) break;

        Wide advance = wide_if(advancing, safe_time(&plane, left));
        time += advance;
        WIDE(moving_pair_advance)(moving, advance);
        Gap next = collider->gap(&moving->shapes);
        gap_replace(gap, advancing, next.normal, next.distance);
        if (planes == PRECISE_SWEEP_ITERATIONS) near_enough += goal.late_tolerance;
        advancing = mask_and(advancing, wide_greater(gap->distance, near_enough));
    }
    return time;
}

void WIDE(cast)(const Step *step, PairKind kind, const Body two[2], float tolerance,
                CastResult *result) {
    uint32_t a[LANES], b[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        a[lane] = 0;
        b[lane] = 1;
    }
    const Collider *collider = collider_for(kind);
    MovingPair moving = {.seconds = step->seconds};
    WIDE(moving_pair_load)(&moving, two, a, b);
    WIDE(moving_pair_load_inertia)(&moving, two, a, b);
    Gap gap = collider->gap(&moving.shapes);

    float start[LANES], time[LANES] = {0};
    wide_store(start, gap.distance);
    SweepGoal goal = {wide(0), wide_min(wide(tolerance), gap.distance), wide(0)};
    if (start[0] > 0) wide_store(time, WIDE(sweep)(&moving, collider, &gap, goal));
    wide_scatter(ROWS(result, normal, a), xyzw(gap.normal, gap.distance));
    result->time = time[0];
}
