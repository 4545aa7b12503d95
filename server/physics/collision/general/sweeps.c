#include "server/physics/collision/general/sweeps.h"

#include "server/physics/collision/general/advancement.h"
#include "server/physics/collision/general/sides.h"

static Separation separate(const Flight *flight, const Child children[2], float shallow,
                           float enough) {
    return convex_separation(&children[0].convex, &children[1].convex,
                             (SeparationGoal){flight->slop, shallow, enough, false},
                             &(SeparationCache){0});
}

CastResult general_cast(const Flight *flight, CastGoal goal) {
    CastResult best = {vec3(0, 1, 0), INFINITY, NEVER};
    ChildWalk walk;
    child_walk_begin(&walk, flight, goal.range + goal.tolerance + flight->slop);
    for (ChildIds ids; child_walk_next(&walk, &ids);) {
        Child children[2];
        flight_children(flight, ids, children);
        Separation separation = separate(flight, children, 0, INFINITY);
        float gap = separation.distance + goal.inset, time = 0;
        if (gap > 0)
            time = advancement_sweep(flight, ids, &separation,
                                     (Overlap){goal.inset, float_min(goal.tolerance, gap), 0});
        gap = separation.distance + goal.inset;
        if (time < best.time || (time == best.time && gap < best.distance))
            best = (CastResult){separation.normal, gap, time};
    }
    return best;
}

/// The fraction of the flight at which a pair of children gets too deep, or 1. Says whether
/// a mesh has cut into B already.
static float sweep_children(const Flight *flight, bool *is_cut) {
    Flight until = *flight;
    ChildWalk walk;
    child_walk_begin(&walk, flight, 0);
    for (ChildIds ids; child_walk_next(&walk, &ids);) {
        Child children[2];
        flight_children(flight, ids, children);
        float depth =
                  CONTINUOUS_DEPTH * float_min(children[0].inner_radius, children[1].inner_radius),
              enough = flight_reach(&until, children) - depth;
        Separation separation = separate(flight, children, depth, enough);
        *is_cut |= side_is_cut(children, separation.distance);
        if (separation.distance > enough) continue;
        float time =
            advancement_sweep(&until, ids, &separation, (Overlap){depth, 0.05f * depth, 0});
        until.seconds = float_min(until.seconds, time);
    }
    return until.seconds / flight->seconds;
}

/// A body can leave a cut only through the triangles beside it, so just its core is held back. But
/// one that was struck may have been turned into the mesh in this very step.
static float sweep_leg(const Flight *flight) {
    const Body *body = flight->side[1].body;
    bool is_cut = false;
    const float fraction = sweep_children(flight, &is_cut);
    if (!is_cut || body->deflected_at > 0) return fraction;
    const Body ball = {.radius = body->inner_radius, .inner_radius = body->inner_radius};
    const Shape sphere = {.kind = SPHERE_SHAPE};
    Flight core = *flight;
    core.side[1].body = &ball;
    core.side[1].shape = &sphere;
    return float_max(fraction, sweep_children(&core, &is_cut));
}

/// A body makes its move at a steady rate until its allowed fraction of the step, and then stands.
/// So the step has two legs: in the first both move, and in the second at most one.
float general_time_of_impact(Flight *flight) {
    const Body *bodies[2] = {flight->side[0].body, flight->side[1].body};
    const float seconds = flight->seconds,
                ends[3] = {0, float_min(bodies[0]->move_fraction, bodies[1]->move_fraction),
                           float_max(bodies[0]->move_fraction, bodies[1]->move_fraction)};
    for (int leg = 0; leg < 2; leg++) {
        const float length = ends[leg + 1] - ends[leg];
        if (length == 0) continue;
        flight->seconds = seconds;
        flight->velocity = vec3(0, 0, 0);
        for (int i = 0; i < 2; i++) {
            float rate = bodies[i]->move_fraction > ends[leg] ? length / seconds : 0;
            flight->side[i].angular_velocity = vec3_scale(bodies[i]->rotation, rate);
            flight->velocity =
                vec3_add_scaled(flight->velocity, bodies[i]->translation, i ? rate : -rate);
        }
        float fraction = sweep_leg(flight);
        if (fraction < 1) return ends[leg] + length * fraction;
        if (leg == 0 && ends[2] > ends[1]) flight_advance(flight, seconds);
    }
    return 1;
}
