// The backstop's sweeps, along the moves that the solver chose.

#include "server/physics/wide/lanes.h"
#include "server/physics/wide/sweep.h"

/// Gives the flight the steady velocities that make its bodies' allowed moves.
static SweepGoal follow_moves(Lanes *lanes, const Body *bodies) {
    Flight *flight = &lanes->flight;
    Wide4 turn_a = wide_gather(ROWS(bodies, turn, lanes->a)),
          turn_b = wide_gather(ROWS(bodies, turn, lanes->b));
    Wide rate_a = turn_a.w / STEP_SECONDS, rate_b = turn_b.w / STEP_SECONDS;
    flight->a.angular_velocity = scale(xyz(turn_a), rate_a);
    flight->b.angular_velocity = scale(xyz(turn_b), rate_b);
    flight->velocity = sub(scale(xyz(wide_gather(ROWS(bodies, shift, lanes->b))), rate_b),
                           scale(xyz(wide_gather(ROWS(bodies, shift, lanes->a))), rate_a));

    Wide depth = BACKSTOP_DEPTH
                 * wide_min(wide_gather(ROWS(bodies, linear_kept, lanes->a)).z,
                            wide_gather(ROWS(bodies, linear_kept, lanes->b)).z);
    return (SweepGoal){depth, 0.1f * depth, wide(0)};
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
        SweepGoal goal = follow_moves(&lanes, bodies);
        Gap gap = collider->gap(&lanes.flight.shapes);
        shortlist_add(&close, &lanes,
                      ~mask_bits(WIDE(sweep_is_needless)(&lanes.flight, &gap, goal)));
    }
    for (size_t i = 0; i < count; i++) stops[i] = NEVER / STEP_SECONDS;

    for (size_t first = 0; first < close.count; first += LANES) {
        load_lanes(&lanes, bodies, pairs, &close, first);
        WIDE(flight_load_inertia)(&lanes.flight, bodies, lanes.a, lanes.b);
        SweepGoal goal = follow_moves(&lanes, bodies);
        Gap gap = collider->gap(&lanes.flight.shapes);
        float fractions[LANES];
        wide_store(fractions, WIDE(sweep)(&lanes.flight, collider, &gap, goal) / STEP_SECONDS);
        for (size_t lane = 0; lane < lanes.count; lane++)
            stops[lanes.items[lane]] = fractions[lane];
    }
}
