// Finds where two bodies of any shapes touch, or will within the step.
//
// The nearest pair of children gives a normal. Every other pair that is no deeper along that normal
// joins its patch, since the one plane keeps them all apart. So a box on a hundred triangles has
// one manifold, and never meets the edges between them, however badly they are joined.
#pragma once

#include "server/physics/collision/general/candidates.h"

/// Others read the first four fields.
typedef struct {
    int count;
    int dropped;  // that were past MAX_TOUCHES, and overlap
    Touch touches[MAX_TOUCHES];
    float clearance;  // m by which the bodies are known to be beyond their margin

    Candidates candidates;
    bool is_one_loaded_pair;  // of convex shapes, along whatever normal
} TouchSearch;

/// Fills in all of each touch but its bodies and its slot.
void touches_find(TouchSearch *search, const Flight *flight, const TouchHistory *history);
