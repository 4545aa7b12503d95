// The backstop's sweeps, along the moves that the solver chose.
//
// A body makes its move at a steady rate until its allowed fraction of the step, and then stands.
// So a pair's step has two legs: in the first both move, and in the second at most one.

#include "server/physics/wide/lanes.h"
#include "server/physics/wide/sweep.h"

typedef struct {
    Wide3 shift, turn;
    Wide allowed, thickness;
} Move;

/// Fractions of the step.
typedef struct {
    Wide from, to;
} Leg;

WIDE_INLINE Move load_move(const Body *bodies, const uint32_t *ids) {
    Wide4 turn = wide_gather(ROWS(bodies, turn, ids));
    return (Move){xyz(wide_gather(ROWS(bodies, shift, ids))), xyz(turn), turn.w,
                  wide_gather(ROWS(bodies, linear_kept, ids)).z};
}

/// Gives the flight the velocities that make the leg in the time of one step.
static void follow_leg(Flight *flight, const Move *a, const Move *b, Leg leg) {
    Wide rate = (leg.to - leg.from) / STEP_SECONDS;
    Wide rate_a = wide_if(wide_greater(a->allowed, leg.from), rate),
         rate_b = wide_if(wide_greater(b->allowed, leg.from), rate);
    flight->a.angular_velocity = scale(a->turn, rate_a);
    flight->b.angular_velocity = scale(b->turn, rate_b);
    flight->velocity = sub(scale(b->shift, rate_b), scale(a->shift, rate_a));
}

WIDE_INLINE SweepGoal too_deep(const Move *a, const Move *b) {
    Wide depth = BACKSTOP_DEPTH * wide_min(a->thickness, b->thickness);
    return (SweepGoal){depth, 0.05f * depth, wide(0)};
}

/// Returns the fraction of the step at which the bodies get too deep, or 1.
static Wide sweep_leg(Flight flight, const Collider *collider, SweepGoal goal, Leg leg) {
    Gap gap = collider->gap(&flight.shapes);
    Wide time = WIDE(sweep)(&flight, collider, &gap, goal);
    return wide_select(wide_less(time, wide(NEVER)),
                       leg.from + (leg.to - leg.from) * (time / STEP_SECONDS), wide(1));
}

static Wide sweep_moves(Lanes *lanes, const Collider *collider, const Body *bodies) {
    Flight *flight = &lanes->flight;
    Move a = load_move(bodies, lanes->a), b = load_move(bodies, lanes->b);
    Leg both = {wide(0), wide_min(a.allowed, b.allowed)},
        one = {both.to, wide_max(a.allowed, b.allowed)};
    WIDE(flight_load_inertia)(flight, bodies, lanes->a, lanes->b);
    follow_leg(flight, &a, &b, both);
    Wide stop = sweep_leg(*flight, collider, too_deep(&a, &b), both);
    if (!mask_any(wide_less(one.from, one.to))) return stop;

    WIDE(flight_advance)(flight, wide(STEP_SECONDS));
    follow_leg(flight, &a, &b, one);
    return wide_min(stop, sweep_leg(*flight, collider, too_deep(&a, &b), one));
}

void WIDE(find_stops)(PairKind kind, const Body *bodies, const Pair *pairs, size_t count,
                      float *stops) {
    const Collider *collider = collider_for(kind);
    Shortlist all, close;
    Lanes lanes;
    shortlist_all(&all, count);
    close.count = 0;
    for (size_t first = 0; first < count; first += LANES) {
        load_lanes(&lanes, bodies, pairs, &all, first);
        Move a = load_move(bodies, lanes.a), b = load_move(bodies, lanes.b);
        follow_leg(&lanes.flight, &a, &b, (Leg){wide(0), wide(1)});
        Gap gap = collider->gap(&lanes.flight.shapes);
        Mask stopped = wide_less(wide_min(a.allowed, b.allowed), wide(1));
        Mask clear = WIDE(sweep_is_needless)(&lanes.flight, &gap, too_deep(&a, &b));
        shortlist_add(&close, &lanes, mask_bits(mask_or(stopped, mask_not(clear))));
    }
    for (size_t i = 0; i < count; i++) stops[i] = 1;

    for (size_t first = 0; first < close.count; first += LANES) {
        load_lanes(&lanes, bodies, pairs, &close, first);
        float fractions[LANES];
        wide_store(fractions, sweep_moves(&lanes, collider, bodies));
        for (size_t lane = 0; lane < LANES; lane++) stops[lanes.items[lane]] = fractions[lane];
    }
}
