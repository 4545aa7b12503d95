// Finds the pairs of two bodies' children that are near each other, or meet within the step.
#pragma once

#include "server/physics/collision/general/normals.h"

enum { MAX_TOUCHES = 64 };  // between two bodies

/// What the pair's last step left.
typedef struct {
    SeparationCache *cache;  // used only if neither body has children
    int count, loaded_count;
    Vec3 normals[MAX_TOUCHES];  // of its manifolds, the loaded ones first
} TouchHistory;

/// Those that need no sweep come first, the deepest first. Returns by how many metres the bodies
/// are known to be beyond their margin.
float candidates_find(Candidates *candidates, const Flight *flight, const TouchHistory *history);

/// Sweeps those that are not done, and puts all in order of time.
void candidates_sweep(Candidates *candidates, const Flight *flight);
