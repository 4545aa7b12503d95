// Turns the active pairs into this step's contacts, and wakes whatever they touch.
#pragma once

#include "server/physics/pairs.h"

/// What became of a chunk. Its contacts begin at CHUNK times its index.
typedef struct {
    size_t kept;  // pairs that stay active, now at its front
    size_t contact_count;
    bool all_awake;  // its bodies, the ground aside
} ChunkResult;

typedef struct {
    PairChunks chunks;
    ARRAY(ChunkResult) results;
    ARRAY(Contact) contacts;
    size_t first_new_chunk;
} NarrowPhase;

void narrow_phase_free(NarrowPhase *narrow_phase);
void narrow_phase_run(tp_world *world);
