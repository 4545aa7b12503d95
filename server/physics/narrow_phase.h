// Turns the active pairs into this step's contacts, and wakes whatever they touch.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/contact.h"

/// A run of active pairs of one kind.
typedef struct {
    PairKind kind;
    size_t first, count;
} PairChunk;

typedef ARRAY(PairChunk) PairChunks;

/// What became of a chunk. Its contacts begin at CHUNK times its index.
typedef struct {
    size_t kept;  // pairs that stay active, now at its front
    size_t contact_count;
    bool meets_sleeper;
} ChunkResult;

typedef struct {
    PairChunks chunks;
    ARRAY(ChunkResult) results;
    ARRAY(Contact) contacts;
    size_t first_new_chunk;
} NarrowPhase;

void narrow_phase_free(NarrowPhase *narrow_phase);
void narrow_phase_run(tp_world *world);

/// Appends chunks that cover one kind's active pairs from `first` on.
void pair_chunks_add(PairChunks *chunks, const tp_world *world, PairKind kind, size_t first,
                     size_t size);
