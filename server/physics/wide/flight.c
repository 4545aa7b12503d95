// Sweeps by conservative advancement (Mirtich, 1996): step by as much time as the present
// separating plane is sure to hold, find a new plane, and repeat.

#include "server/physics/wide/flight.h"

#include "server/physics/wide/kernels.h"
#include "server/physics/wide/spin.h"

/// A sweep that needs more planes stops where it has got to, which is always short of the hit.
enum { MAX_PLANES = 100 };

typedef struct {
    Wide4 place, fine;  // position and margin; remainder and graze
    Wide3 velocity;
} Centre;

WIDE_INLINE Centre load_body(Shape *shape, Spin *spin, const Body *bodies, const uint32_t *ids) {
    Wide4 size = wide_gather(ROWS(bodies, half, ids));
    spin->orientation = wide_gather(ROWS(bodies, orientation, ids));
    spin->angular_velocity = xyz(wide_gather(ROWS(bodies, angular_velocity, ids)));
    *shape = (Shape){frame_from_quat(spin->orientation), xyz(size), size.w};
    return (Centre){wide_gather(ROWS(bodies, position, ids)),
                    wide_gather(ROWS(bodies, remainder, ids)),
                    xyz(wide_gather(ROWS(bodies, velocity, ids)))};
}

void WIDE(flight_load)(Flight *flight, const Body *bodies, const uint32_t *a, const uint32_t *b) {
    Centre from = load_body(&flight->shapes.a, &flight->a, bodies, a);
    Centre to = load_body(&flight->shapes.b, &flight->b, bodies, b);
    flight->shapes.offset =
        add(sub(xyz(to.place), xyz(from.place)), sub(xyz(to.fine), xyz(from.fine)));
    flight->shapes.graze = wide_min(from.fine.w, to.fine.w);
    flight->velocity = sub(to.velocity, from.velocity);
    flight->margin = from.place.w + to.place.w;
}

void WIDE(flight_load_inertia)(Flight *flight, const Body *bodies, const uint32_t *a,
                               const uint32_t *b) {
    flight->a.inverse_inertia = xyz(wide_gather(ROWS(bodies, inverse_inertia, a)));
    flight->b.inverse_inertia = xyz(wide_gather(ROWS(bodies, inverse_inertia, b)));
}

static void turn_shape(Shape *shape, Spin *spin, Wide time) {
    Wide unless_sphere = wide_if(wide_positive(shape->half.y), time);
    spin_body(&spin->orientation, &spin->angular_velocity, spin->inverse_inertia, unless_sphere);
    shape->frame = frame_from_quat(spin->orientation);
}

void WIDE(flight_advance)(Flight *flight, Wide time) {
    flight->shapes.offset = add_scaled(flight->shapes.offset, flight->velocity, time);
    turn_shape(&flight->shapes.a, &flight->a, time);
    turn_shape(&flight->shapes.b, &flight->b, time);
}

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

/// For how long, up to `limit`, the gap along `normal` is sure to stay above `target`.
WIDE_INLINE Wide safe_time(const Flight *flight, Wide3 normal, Wide target, Wide limit) {
    const ShapePair *shapes = &flight->shapes;
    Extent a = extent_along(&shapes->a, flight->a.angular_velocity, normal);
    Extent b = extent_along(&shapes->b, flight->b.angular_velocity, normal);
    Wide room = dot(shapes->offset, normal) - shapes->a.radius - shapes->b.radius - target;
    Wide speed = dot(flight->velocity, normal);

    // The room left is concave in time, so a chord's zero comes before its own.
    Wide early = wide(0), early_room = room - extent_at(&a, early) - extent_at(&b, early);
    Wide late = limit, late_room = room + speed * late - extent_at(&a, late) - extent_at(&b, late);
    Mask closes = wide_less(late_room, wide(0));
    if (!mask_any(closes)) return limit;
    for (int i = 0; i < 6; i++) {
        Wide time = 0.5f * (early + late),
             left = room + speed * time - extent_at(&a, time) - extent_at(&b, time);
        Mask open = wide_positive(left);
        early = wide_select(open, time, early);
        early_room = wide_select(open, left, early_room);
        late = wide_select(open, late, time);
        late_room = wide_select(open, late_room, left);
    }
    Wide share = wide_clamp(early_room * wide_invert(early_room - late_room), wide(0), wide(1));
    Wide by_curve = early + (late - early) * share;

    // Far from a body that spins fast, it is better to take it for a ball.
    Wide by_ball = (room - a.most - b.most) * wide_invert(wide_max(-speed, wide(0)));
    return wide_select(closes, wide_min(wide_max(by_curve, by_ball), limit), limit);
}

Wide WIDE(flight_sweep)(Flight *flight, const Collider *collider, Gap *gap, Wide depth,
                        Wide deeper) {
    Wide target = wide_min(-depth, gap->distance - deeper), near_enough = target + 0.5f * deeper;
    Wide time = wide(0);
    Mask flying = mask_not(mask_none());
    for (int plane = 0; plane < MAX_PLANES && mask_any(flying); plane++) {
        Wide left = STEP_SECONDS - time, step = safe_time(flight, gap->normal, target, left);
        Mask clear = mask_and(flying, mask_not(wide_less(step, left)));
        flying = mask_and(flying, mask_not(clear));
        step = wide_if(flying, step);
        time = wide_select(clear, wide(NEVER), time + step);
        if (!mask_any(flying)) break;

        WIDE(flight_advance)(flight, step);
        Gap next = collider->gap(&flight->shapes);
        gap_replace(gap, flying, next.normal, next.distance);
        flying = mask_and(flying, wide_greater(gap->distance, near_enough));
    }
    return time;
}

void WIDE(find_stops)(PairKind kind, const Body *bodies, const Pair *pairs, size_t count,
                      float *stops) {
    const Collider *collider = collider_for(kind);
    for (size_t first = 0; first < count; first += LANES) {
        uint32_t a[LANES], b[LANES];
        for (size_t lane = 0; lane < LANES; lane++) {
            const Pair *pair = &pairs[first + lane < count ? first + lane : count - 1];
            a[lane] = pair->a;
            b[lane] = pair->b;
        }
        Flight flight;
        WIDE(flight_load)(&flight, bodies, a, b);
        WIDE(flight_load_inertia)(&flight, bodies, a, b);
        Wide4 turn_a = wide_gather(ROWS(bodies, turn, a)),
              turn_b = wide_gather(ROWS(bodies, turn, b));
        Wide rate_a = turn_a.w / STEP_SECONDS, rate_b = turn_b.w / STEP_SECONDS;
        flight.a.angular_velocity = scale(xyz(turn_a), rate_a);
        flight.b.angular_velocity = scale(xyz(turn_b), rate_b);
        flight.velocity = sub(scale(xyz(wide_gather(ROWS(bodies, shift, b))), rate_b),
                              scale(xyz(wide_gather(ROWS(bodies, shift, a))), rate_a));

        Wide thick_a = wide_gather(ROWS(bodies, linear_kept, a)).z,
             thick_b = wide_gather(ROWS(bodies, linear_kept, b)).z;
        Wide depth = BACKSTOP_DEPTH * wide_min(thick_a, thick_b);
        Gap gap = collider->gap(&flight.shapes);
        Wide time = WIDE(flight_sweep)(&flight, collider, &gap, depth, 0.1f * depth);
        wide_store(&stops[first], time / STEP_SECONDS);
    }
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
    if (start[0] > 0)
        wide_store(time, WIDE(flight_sweep)(&flight, collider, &gap, wide(0),
                                            wide_min(wide(tolerance), gap.distance)));
    wide_scatter(ROWS(probe, normal, a), xyzw(gap.normal, gap.distance));
    probe->time = time[0];
}
