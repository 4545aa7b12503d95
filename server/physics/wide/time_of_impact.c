// Continuous collision's sweeps, along the moves that the solver chose.
//
// A body makes its move at a steady rate until its allowed fraction of the step, and then stands.
// So a pair's step has two legs: in the first both move, and in the second at most one.

#include <assert.h>

#include "server/physics/wide/lanes.h"
#include "server/physics/wide/sweep.h"

typedef struct {
    Wide3 translation, rotation;
    Wide move_fraction, inner_radius;
} Move;

/// Fractions of the step.
typedef struct {
    Wide from, to;
} Leg;

WIDE_INLINE Move load_move(const Body *bodies, const uint32_t *ids) {
    Wide4 rotation = wide_gather(ROWS(bodies, rotation, ids));
    return (Move){xyz(wide_gather(ROWS(bodies, translation, ids))), xyz(rotation), rotation.w,
                  wide_gather(ROWS(bodies, linear_decay, ids)).z};
}

/// Gives the pair the velocities that make the leg in the time of one step.
static void follow_leg(MovingPair *moving, const Move *a, const Move *b, Leg leg) {
    Wide rate = (leg.to - leg.from) / moving->seconds;
    Wide rate_a = wide_if(wide_greater(a->move_fraction, leg.from), rate),
         rate_b = wide_if(wide_greater(b->move_fraction, leg.from), rate);
    moving->a.angular_velocity = scale(a->rotation, rate_a);
    moving->b.angular_velocity = scale(b->rotation, rate_b);
    moving->velocity = sub(scale(b->translation, rate_b), scale(a->translation, rate_a));
}

WIDE_INLINE SweepGoal too_deep(const Move *a, const Move *b) {
    Wide depth = CONTINUOUS_DEPTH * wide_min(a->inner_radius, b->inner_radius);
    return (SweepGoal){depth, 0.05f * depth, wide(0)};
}

/// Returns the fraction of the step at which the bodies get too deep, or 1.
static Wide sweep_leg(MovingPair moving, const Collider *collider, SweepGoal goal, Leg leg) {
    Gap gap = collider->gap(&moving.shapes);
    Wide time = WIDE(sweep)(&moving, collider, &gap, goal);
    return wide_select(wide_less(time, wide(NEVER)),
                       leg.from + (leg.to - leg.from) * (time / moving.seconds), wide(1));
}

static Wide sweep_moves(Lanes *lanes, const Collider *collider, const Body *bodies) {
    MovingPair *moving = &lanes->moving;
    Move a = load_move(bodies, lanes->a), b = load_move(bodies, lanes->b);
    Leg both = {wide(0), wide_min(a.move_fraction, b.move_fraction)},
        one = {both.to, wide_max(a.move_fraction, b.move_fraction)};
    WIDE(moving_pair_load_inertia)(moving, bodies, lanes->a, lanes->b);
    follow_leg(moving, &a, &b, both);
    Wide stop = sweep_leg(*moving, collider, too_deep(&a, &b), both);
    if (!mask_any(wide_less(one.from, one.to))) return stop;

    WIDE(moving_pair_advance)(moving, wide(moving->seconds));
    follow_leg(moving, &a, &b, one);
    return wide_min(stop, sweep_leg(*moving, collider, too_deep(&a, &b), one));
}

void WIDE(find_times_of_impact)(const Step *step, PairKind kind, const Body *bodies,
                                const Pair *pairs, size_t count, float *times) {
    const Collider *collider = collider_for(kind);
    Shortlist all, close;
    Lanes lanes;
    lanes.moving.seconds = step->seconds;
    assert(count <= CHUNK);
    shortlist_all(&all, count);
    close.count = 0;
    for (size_t first = 0; first < count; first += LANES) {
        load_lanes(&lanes, bodies, pairs, &all, first);
        Move a = load_move(bodies, lanes.a), b = load_move(bodies, lanes.b);
        follow_leg(&lanes.moving, &a, &b, (Leg){wide(0), wide(1)});
        Gap gap = collider->gap(&lanes.moving.shapes);
        Mask stopped = wide_less(wide_min(a.move_fraction, b.move_fraction), wide(1));
        Mask clear = WIDE(sweep_is_needless)(&lanes.moving, &gap, too_deep(&a, &b));
        shortlist_add(&close, &lanes, mask_bits(mask_or(stopped, mask_not(clear))));
    }
    for (size_t i = 0; i < count; i++) times[i] = 1;

    for (size_t first = 0; first < close.count; first += LANES) {
        load_lanes(&lanes, bodies, pairs, &close, first);
        float fractions[LANES];
        wide_store(fractions, sweep_moves(&lanes, collider, bodies));
        for (size_t lane = 0; lane < LANES; lane++) times[lanes.items[lane]] = fractions[lane];
    }
}
