// Collides pairs of bodies as they are at some time within the step, after the solver has chosen
// their moves.
#pragma once

#include "server/physics/pairs.h"

typedef struct {
    BodyId id;
    float time;  // s into the step
} BodyAtTime;

/// Others read the first four fields. A contact names its bodies by their places in `bodies`.
typedef struct {
    ARRAY(BodyAtTime) origins;
    ARRAY(Body) bodies;
    ARRAY(Manifold) manifolds;
    ARRAY(Contact) contacts;

    PairList pairs[PAIR_KIND_COUNT];
    Ids moving, found;
} PairProbe;

void pair_probe_free(PairProbe *probe);
void pair_probe_clear(PairProbe *probe);

/// Adds a copy of a body, and returns its place.
uint32_t pair_probe_add_body(PairProbe *probe, const tp_world *world, BodyId id, float time);
void pair_probe_add_pair(PairProbe *probe, const tp_world *world, BodyId a, BodyId b, float time);

/// Gives each copy the pose and the velocities that it has at its time.
void pair_probe_pose(PairProbe *probe, const tp_world *world);

/// Poses the copies, and finds the contacts that they have there. If `sweeps`, it also finds those
/// that they make by the end of the step; times and speeds are then as if that were a whole step.
void pair_probe_collide(PairProbe *probe, const tp_world *world, bool sweeps);
