// Turns the active pairs into this step's contacts, and wakes whatever they touch.
#pragma once

#include "server/physics/collision/broad_phase.h"
#include "server/physics/collision/general/manifolds.h"

/// What became of a chunk. Its contacts begin at CHUNK times its index.
typedef struct {
    size_t kept;  // pairs that stay active, now at its front
    size_t contact_count, event_count;
    bool all_awake;  // its bodies, the ground aside
    PairRun late;    // its part of a thread's late touches
} ChunkResult;

typedef struct {
    alignas(64) Ids found;
    GeneralScratch general;
} SearchScratch;

typedef struct {
    SearchScratch scratch[TP_MAX_THREADS];
    PairChunks chunks;
    ARRAY(ChunkResult) results;
    ARRAY(Contact) contacts;
    Touches late;
    size_t first_new_chunk;
    size_t settled[PAIR_KIND_COUNT];  // each kind's active pairs that are done with for this step
} NarrowPhase;

void narrow_phase_free(NarrowPhase *narrow_phase);
void narrow_phase_run(NarrowPhase *narrow_phase, const Step *step, Bodies *bodies, Pairs *pairs,
                      const BroadPhase *broad_phase);

/// Adds the contacts of the pairs that have become active since, in the same step.
void narrow_phase_resume(NarrowPhase *narrow_phase, const Step *step, Bodies *bodies, Pairs *pairs,
                         const BroadPhase *broad_phase);
