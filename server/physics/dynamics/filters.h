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
    return !((first | second) & (BODY_FILTERED | BODY_JOINTED)) || filters_allow(bodies, a, b);
}

/// Keeps those of `others` that the body may collide with.
void filters_sift(const Bodies *bodies, BodyId id, Ids *others);
