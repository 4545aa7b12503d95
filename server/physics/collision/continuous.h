// Continuous collision: the last defence against tunnelling.
//
// The budget for late impacts can run out, and a light body pinned by a heavy one may give way. So
// the solved moves of fast bodies are swept again, and cut short where they would end deep inside
// something. Such a body keeps its velocity, and meets the obstacle properly in the next step.
// One that a kinematic body would then run over is given back its move.
#pragma once

#include "server/physics/collision/broad_phase.h"

typedef struct {
    BodyId a, b;
    float fraction;  // or, if negative, `a` is to be released
} TimeOfImpact;

typedef struct {
    alignas(64) ARRAY(TimeOfImpact) times;
} TimeOfImpactList;

/// The bodies of one chunk whose solved moves leave their loose bounds.
typedef struct {
    size_t count;
    BodyId ids[CHUNK];
    Bounds bounds[CHUNK];
} OutgrownPaths;

typedef struct {
    ARRAY(OutgrownPaths) outgrown;  // by chunk of the bodies that are awake
    Ids stopped;                    // in the present round
    PairChunks chunks;    // of the active pairs; then `count` is of the fast ones among them
    PairList fast_pairs;  // a chunk's begin at CHUNK times its index
    ARRAY(Quat) first_orientations;  // by body, for each BODY_REORIENTED
    ARRAY(uint64_t) released_in;     // by body: the last round that gave it back its move
    uint64_t round, first_round;     // counted through all steps
    TimeOfImpactList found[TP_MAX_THREADS];
} Continuous;

void continuous_free(Continuous *continuous);

/// Flags an island's bodies after it is solved. Threads may mark different islands together.
void continuous_mark(Bodies *bodies, const BodyId *ids, size_t count, bool have_contacts);

/// Gives a body the orientation that it has at a late impact, and keeps the one that it began with.
void continuous_reorient(Continuous *continuous, Bodies *bodies, BodyId id, Quat orientation);

/// Grows the loose bounds of fast bodies to cover their solved moves.
void continuous_cover_paths(Continuous *continuous, const Step *step, Bodies *bodies,
                            BroadPhase *broad_phase);

/// After that, and after the late impacts, which cover the paths that they change.
void continuous_run(Continuous *continuous, const Step *step, Bodies *bodies, Pairs *pairs,
                    BroadPhase *broad_phase);
