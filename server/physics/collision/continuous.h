// Continuous collision: the last defence against tunnelling.
//
// The budget for late impacts can run out, and a light body pinned by a heavy one may give way. So
// the solved moves of fast bodies are swept again, and cut short where they would end deep inside
// something. Such a body keeps its velocity, and meets the obstacle properly in the next step.
#pragma once

#include "server/physics/collision/broad_phase.h"

typedef struct {
    BodyId a, b;
    float fraction;
} TimeOfImpact;

typedef struct {
    alignas(64) ARRAY(TimeOfImpact) times;
} TimeOfImpactList;

typedef struct {
    Ids fast;     // the bodies that are fast and deflected
    Ids stopped;  // in the present round
    PairList fast_pairs;
    PairChunks chunks;               // of those
    ARRAY(Quat) first_orientations;  // by body, for each BODY_REORIENTED
    TimeOfImpactList found[TP_MAX_THREADS];
} Continuous;

void continuous_free(Continuous *continuous);

/// Flags an island's bodies after it is solved. Threads may mark different islands together.
void continuous_mark(Bodies *bodies, const BodyId *ids, size_t count, bool have_contacts);

/// Gives a body the orientation that it has at a late impact, and keeps the one that it began with.
void continuous_reorient(Continuous *continuous, Bodies *bodies, BodyId id, Quat orientation);

void continuous_run(Continuous *continuous, const Step *step, Bodies *bodies, Pairs *pairs,
                    BroadPhase *broad_phase);

/// Finds the pairs along the new paths of fast bodies. Returns whether any body is fast.
bool continuous_cover_paths(Continuous *continuous, const Step *step, Bodies *bodies, Pairs *pairs,
                            BroadPhase *broad_phase);
