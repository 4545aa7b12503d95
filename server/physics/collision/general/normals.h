// Where a face's normal serves a pair of children better than that of their least gap, which may
// come from an edge that the next child, or the next body, lies flush against.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/collision/general/flight.h"
#include "server/physics/collision/manifold_extra.h"

/// The cosine above which two normals are the same.
#define SAME_NORMAL 0.9999f

/// A pair of children that is near, or may meet.
typedef struct {
    ChildIds ids;
    Separation separation;
    float time;    // s at which a sweep saw them meet; 0 if it needs no sweep, and else NEVER
    float excess;  // m by which its own point's gap is more than that along a face's normal
    bool is_near, is_fast, is_done;
    bool is_cut;              // a mesh has cut into the body, with this triangle or another
    bool is_loaded, is_held;  // a normal like its own bore a load in the last step; that very one
    bool has_other_normal;    // than its own best; then it has no point of its own either
} Candidate;

typedef ARRAY(Candidate) Candidates;

static inline void candidate_take_normal(Candidate *candidate, Vec3 normal, float distance) {
    candidate->separation.normal = normal;
    candidate->separation.distance = distance;
    candidate->has_other_normal = true;
}

/// Whether the normal comes from an edge of a triangle beyond which the surface goes on.
bool normals_is_inner(const Candidate *candidate, const Child children[2], const Flight *flight);

/// `first` is the deepest touch that the two bodies have so far, or NULL.
void normals_choose(Candidate *candidate, const Child children[2], const Flight *flight,
                    const Touch *first);
