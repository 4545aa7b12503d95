// Impacts that the narrow phase could not foresee.
//
// Its sweeps follow the velocities from before the solver. So the rest of the path of each body
// that an impact has deflected is swept again, and what it meets has its impact at that time, with
// the poses and the inertia of that time. That deflects more bodies, and so on in rounds while work
// is left.
#pragma once

#include "server/physics/collision/continuous.h"
#include "server/physics/collision/pair_query.h"
#include "server/physics/solver/impacts.h"

typedef ARRAY(tp_contact_event) ContactEvents;

typedef struct {
    BodyId a, b;
    float time, speed;  // s into the step; m/s
} LateImpact;

typedef struct {
    BodyId id;
    float speed;
} Deflected;

/// What is known of a body in this phase. Each stamp is of the last pass that came to it.
typedef struct {
    uint32_t swept, listed, hit, grouped, searched;

    uint32_t row;  // in its group
} LateMarks;

typedef struct {
    PairQuery query;
    ARRAY(Deflected) deflected;
    ARRAY(LateImpact) found;
    ARRAY(LateMarks) marks;  // by body
    uint32_t round, group;   // stamps
    Ids neighbours;
    float work;

    // One impact's bodies and contacts, as a batch for the impact solver.
    Ids ids, rows;
    ARRAY(Contact) contacts;
    ARRAY(Manifold) manifolds;
    ARRAY(Edge) edges;
    ARRAY(InverseMass) inverse_mass;
    ARRAY(Spatial) vectors;
    ARRAY(float) deflected_at;
    Impacts impacts;
} LateImpacts;

void late_impacts_free(LateImpacts *late);

/// Returns how much of `work` is left. Adds to `contact_events`, if the settings ask for them.
float late_impacts_run(LateImpacts *late, const Step *step, Bodies *bodies, Pairs *pairs,
                       BroadPhase *broad_phase, Continuous *continuous,
                       ContactEvents *contact_events, float work);
