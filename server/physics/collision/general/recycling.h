// Spares a general pair its search while it has hardly moved since the last.
//
// Each search leaves an allowance, from which each step's relative motion is taken. Until that is
// spent, a pair that was apart still is, and a manifold's points just follow their bodies.
#pragma once

#include "server/physics/collision/manifold_extra.h"

/// Since the pair's last step, in world axes.
typedef struct {
    Vec3 shift;           // m of B's centre, against A's
    Vec3 turn_a, turn_b;  // rad
} Drift;

/// Notes the present poses, and returns whether the allowance lasts through the coming step.
bool recycling_holds(PairMemory *memory, const Body *a, const Body *b, float seconds, Drift *drift);

/// After a search. `clearance` is by how much the bodies are known to be beyond their margin.
void recycling_allow(PairMemory *memory, const Touch *touches, int count, float clearance,
                     float slop);

/// Writes all of the touch but its bodies, its slot and its restitution. Returns false if the
/// solver has given the manifold up.
bool recycling_follow(const Manifold *manifold, const Drift *drift, Touch *touch);
