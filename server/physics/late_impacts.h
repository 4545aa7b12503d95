// Impacts that the narrow phase could not foresee.
//
// Its sweeps follow the velocities from before the solver. So the rest of the path of each body
// that an impact has deflected is swept again, and what it meets is struck at that time, with the
// poses and the inertia of that time. That deflects more bodies, and so on in rounds while work is
// left.
#pragma once

#include "server/physics/impacts.h"
#include "server/physics/pair_probe.h"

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
    uint32_t swept, listed, struck, grouped, searched;
    Quat first_orientation;  // before a late impact turned it
    uint32_t row;            // in its group
} LateMarks;

typedef struct {
    PairProbe probe;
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
    ARRAY(Link) links;
    ARRAY(InverseMass) inverse_mass;
    ARRAY(Twist) twists;
    ARRAY(float) bent_at;
    Impacts impacts;
} LateImpacts;

void late_impacts_free(LateImpacts *late);

/// Returns how much of `work` is left.
float late_impacts_run(tp_world *world, float work);

/// For a BODY_TURNED_LATE whose move proves to end inside something. Its new orientation need not
/// fit where it would be stopped, so it gets back its old one, and does not turn.
void late_impacts_undo_turn(tp_world *world, BodyId id);
