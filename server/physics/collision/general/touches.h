// Finds where two bodies of any shapes touch, or will within the step.
//
// The nearest pair of children gives a normal. Every other pair that is no deeper along that normal
// joins its patch, since the one plane keeps them all apart. So a box on a hundred triangles has
// one manifold, and never meets the edges between them, however badly they are joined.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/collision/general/flight.h"
#include "server/physics/collision/general/patch.h"
#include "server/physics/collision/manifold_extra.h"

enum { MAX_TOUCHES = 24 };

/// A pair of children that is near, or may meet.
typedef struct {
    ChildIds ids;
    Separation separation;
    float time;  // s at which a sweep saw them meet; 0 if it needs no sweep, and else NEVER
    bool is_near, is_done;
    bool has_other_normal;  // than its own best; then it has no point of its own either
} Candidate;

/// Others read the first four fields.
typedef struct {
    int count;
    int dropped;  // that were past MAX_TOUCHES, and overlap
    Touch touches[MAX_TOUCHES];
    Rolling rolling[MAX_TOUCHES];

    ARRAY(Candidate) candidates;
} TouchSearch;

/// What the pair's last step left.
typedef struct {
    SeparationCache *cache;  // used only if neither body has children
    int loaded_count;
    Vec3 loaded_normals[MAX_TOUCHES];
} TouchHistory;

/// Fills in all of each touch but its bodies and its slot.
void touches_find(TouchSearch *search, const Flight *flight, const TouchHistory *history);
