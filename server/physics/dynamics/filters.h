// Which bodies may collide. Every phase that pairs bodies asks bodies_may_collide, and whoever
// changes its answer calls broad_phase_revisit for one of the two.
#pragma once

#include "server/physics/dynamics/bodies.h"

void filters_set(Bodies *bodies, BodyId id, tp_filter filter);

/// By their filters and joints alone.
bool filters_allow(const Bodies *bodies, BodyId a, BodyId b);

static inline bool bodies_may_collide(const Bodies *bodies, BodyId a, BodyId b) {
    BodyFlags first = bodies->flags.items[a], second = bodies->flags.items[b];
    if (!((first | second) & MOTION_DYNAMIC)) return false;
    if (first & second & BODY_BONDED && bodies_mover(bodies, a) == bodies_mover(bodies, b))
        return false;
    if (first & second & BODY_CRUSHED && pair_set_has(&bodies->crushed, a, b)) return false;
    if (!((first | second) & (BODY_SENSOR | BODY_FILTERED | BODY_JOINTED))) return true;
    return !((first | second) & BODY_SENSOR) && filters_allow(bodies, a, b);
}

/// Whether one is a sensor that notices the other.
static inline bool bodies_may_sense(const Bodies *bodies, BodyId a, BodyId b) {
    BodyFlags first = bodies->flags.items[a], second = bodies->flags.items[b];
    return (first ^ second) & BODY_SENSOR && !(first & second & MOTION_STATIC)
           && filters_allow(bodies, a, b);
}

/// Keeps those of `others` that the body may collide with.
void filters_sift(const Bodies *bodies, BodyId id, Ids *others);
