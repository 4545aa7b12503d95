// One impact: the impulses at a few contacts that meet in the same instant, solved to convergence.
//
// Newton's law of restitution holds at each point, with Coulomb friction. Where the two together
// would make energy, as they can for a long body on its corner, all impulses are scaled back.
#pragma once

#include "server/physics/batch.h"

enum { STRIKE_MAX_LINKS = 16 };

/// A link's points in the coming substep, as they would move if nothing touched them.
typedef struct {
    float gap[MANIFOLD_POINTS];      // m, at its start
    float closing[MANIFOLD_POINTS];  // m by which each closes over it
} Approach;

Approach link_approach(const Batch *batch, const Link *link);

static inline float link_restitution(const Batch *batch, const Link *link) {
    return float_max(batch->bodies[link->contact->a].restitution,
                     batch->bodies[link->contact->b].restitution);
}

/// m: points closer than this touch.
static inline float link_graze(const Batch *batch, const Link *link) {
    return float_min(batch->bodies[link->contact->a].graze, batch->bodies[link->contact->b].graze);
}

/// Changes the bodies' velocities at `when`, a fraction of the coming substep. It takes extra
/// passes for unequal masses only if `patient`, and returns whether it took many.
bool strike(const Batch *batch, const Link *const *links, size_t count, float when, bool patient);
