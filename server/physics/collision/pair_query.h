// Collides pairs of bodies as they are at some time within the step, after the solver has chosen
// their moves.
#pragma once

#include "server/physics/collision/broad_phase.h"
#include "server/physics/collision/general/manifolds.h"

typedef struct {
    BodyId id;
    float time;  // s into the step
} BodyAtTime;

/// Others read the first four fields. A contact names its bodies by their places in `bodies`.
typedef struct {
    ARRAY(BodyAtTime) origins;
    ARRAY(Body) bodies;
    Pairs pairs;  // all are active
    ARRAY(Contact) contacts;

    GeneralScratch general;
    Ids moving, found;
} PairQuery;

void pair_query_free(PairQuery *query);
void pair_query_clear(PairQuery *query);

/// Adds a copy of a body, and returns its place.
uint32_t pair_query_add_body(PairQuery *query, const Step *step, const Bodies *bodies, BodyId id,
                             float time);

/// Leaves out a pair that may not collide, or has a body of a mechanism or a free piece.
void pair_query_add_pair(PairQuery *query, const Step *step, const Bodies *bodies, BodyId a,
                         BodyId b, float time);

/// Gives each copy the pose and the velocities that it has at its time.
void pair_query_pose(PairQuery *query, const Step *step);

/// Poses the copies, and finds the contacts that they have there. If `sweeps`, it also finds those
/// that they make by the end of the step; times and speeds are then as if that were a whole step.
void pair_query_collide(PairQuery *query, const BroadPhase *broad_phase, const Step *step,
                        const Bodies *bodies, bool sweeps);
