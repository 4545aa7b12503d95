#include "server/physics/wide/sweep.h"

#include "server/physics/wide/kernels.h"

/// A sweep that needs more planes stops where it has got to, which is always short of the hit.
enum { MAX_PLANES = 100, PATIENT_PLANES = 3 };

/// A shape's box reaches along the normal by at most sum |now + rate t| + curve t^2, and by never
/// more than `most`.
typedef struct {
    Wide3 now, rate;
    Wide curve, most;
} Extent;

WIDE_INLINE Extent extent_along(const Shape *shape, Wide3 angular_velocity, Wide3 normal) {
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
    Wide room;   // between the centres, less the radii and the gap that is sought
    Wide speed;  // at which the centres part
} Plane;

WIDE_INLINE Wide sought_gap(const Gap *start, SweepGoal goal) {
    return wide_min(-goal.depth, start->distance - goal.deeper);
}

WIDE_INLINE Plane plane_along(const Flight *flight, Wide3 normal, Wide sought) {
    const ShapePair *shapes = &flight->shapes;
    return (Plane){
        .a = extent_along(&shapes->a, flight->a.angular_velocity, normal),
        .b = extent_along(&shapes->b, flight->b.angular_velocity, normal),
        .room = dot(shapes->offset, normal) - shapes->a.radius - shapes->b.radius - sought,
        .speed = dot(flight->velocity, normal),
    };
}

/// A lower bound, and concave in time.
WIDE_INLINE Wide room_at(const Plane *plane, Wide time) {
    return plane->room + plane->speed * time - extent_at(&plane->a, time)
           - extent_at(&plane->b, time);
}

/// Far from a body that spins fast, it is better to take it for a ball.
WIDE_INLINE Wide safe_time_as_balls(const Plane *plane) {
    return (plane->room - plane->a.most - plane->b.most)
           * wide_invert(wide_max(-plane->speed, wide(0)));
}

WIDE_INLINE Mask holds_until(const Plane *plane, Wide time) {
    return mask_or(wide_positive(room_at(plane, time)),
                   wide_greater(safe_time_as_balls(plane), time));
}

/// For how long a plane that does not hold until `late` is sure to.
WIDE_INLINE Wide safe_time(const Plane *plane, Wide late) {
    Wide early = wide(0), early_room = room_at(plane, early), late_room = room_at(plane, late);
    for (int i = 0; i < 5; i++) {
        Wide time = 0.5f * (early + late), room = room_at(plane, time);
        Mask open = wide_positive(room);
        early = wide_select(open, time, early);
        early_room = wide_select(open, room, early_room);
        late = wide_select(open, late, time);
        late_room = wide_select(open, late_room, room);
    }
    // A chord's zero comes before that of a concave curve.
    Wide share = wide_clamp(early_room * wide_invert(early_room - late_room), wide(0), wide(1));
    return wide_max(early + (late - early) * share, safe_time_as_balls(plane));
}

Mask WIDE(sweep_is_needless)(const Flight *flight, const Gap *gap, SweepGoal goal) {
    Plane plane = plane_along(flight, gap->normal, sought_gap(gap, goal));
    return holds_until(&plane, wide(STEP_SECONDS));
}

Wide WIDE(sweep)(Flight *flight, const Collider *collider, Gap *gap, SweepGoal goal) {
    Wide sought = sought_gap(gap, goal), near_enough = sought + 0.5f * goal.deeper;
    Wide time = wide(0);
    Mask flying = mask_not(mask_none());
    for (int planes = 0; planes < MAX_PLANES && mask_any(flying); planes++) {
        Plane plane = plane_along(flight, gap->normal, sought);
        Wide left = STEP_SECONDS - time;
        Mask clear = mask_and(flying, holds_until(&plane, left));
        time = wide_select(clear, wide(NEVER), time);
        flying = mask_and(flying, mask_not(clear));
        if (!mask_any(flying)) break;

        Wide step = wide_if(flying, safe_time(&plane, left));
        time += step;
        WIDE(flight_advance)(flight, step);
        Gap next = collider->gap(&flight->shapes);
        gap_replace(gap, flying, next.normal, next.distance);
        if (planes == PATIENT_PLANES) near_enough += goal.haste;
        flying = mask_and(flying, wide_greater(gap->distance, near_enough));
    }
    return time;
}

void WIDE(probe)(PairKind kind, const Body two[2], float tolerance, Probe *probe) {
    uint32_t a[LANES], b[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        a[lane] = 0;
        b[lane] = 1;
    }
    const Collider *collider = collider_for(kind);
    Flight flight;
    WIDE(flight_load)(&flight, two, a, b);
    WIDE(flight_load_inertia)(&flight, two, a, b);
    Gap gap = collider->gap(&flight.shapes);

    float start[LANES], time[LANES] = {0};
    wide_store(start, gap.distance);
    SweepGoal goal = {wide(0), wide_min(wide(tolerance), gap.distance), wide(0)};
    if (start[0] > 0) wide_store(time, WIDE(sweep)(&flight, collider, &gap, goal));
    wide_scatter(ROWS(probe, normal, a), xyzw(gap.normal, gap.distance));
    probe->time = time[0];
}
