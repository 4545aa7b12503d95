// The last defence against tunnelling.
//
// The budget for late impacts can run out, and a light body pinned by a heavy one may give way. So
// the solved moves of fast bodies are swept again, and cut short where they would end deep inside
// something. Such a body keeps its velocity, and meets the obstacle properly in the next step.
#pragma once

#include "server/physics/islands.h"
#include "server/physics/pairs.h"

typedef struct {
    BodyId a, b;
    float fraction;
} Stop;

typedef struct {
    alignas(64) ARRAY(Stop) stops;
} StopList;

typedef struct {
    Ids fast;     // the bodies that are fast and deflected
    Ids stopped;  // in the present round
    PairList fast_pairs;
    PairChunks chunks;  // of those
    StopList found[TP_MAX_THREADS];
} Backstop;

void backstop_free(Backstop *backstop);

/// Flags an island's bodies after it is solved. Threads may mark different islands together.
void backstop_mark(tp_world *world, const Island *island);

void backstop_run(tp_world *world);

/// Finds the pairs along the new paths of fast bodies. Returns whether any body is fast.
bool backstop_cover_paths(tp_world *world);
