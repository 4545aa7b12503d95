// What impacts look like: sparks, dust and blasts. A burst keeps no particles: each is worked out
// from the impact and its age.
#pragma once

#include "client/render/effects/particles.h"
#include "common/protocol/impact.h"

/// Of each sort, after which the oldest goes.
enum { KEPT_BURSTS = 64 };

typedef enum { BURST_THUD, BURST_HIT, BURST_BLAST, BURST_SORT_COUNT } BurstSort;

typedef struct {
    Impact impact;
    float size;  // about 1 for an ordinary one of its sort
} Burst;

/// All zeroes is none. The sorts are kept apart, so that a collapse's dust pushes out no blast.
typedef struct {
    Burst rings[BURST_SORT_COUNT][KEPT_BURSTS];
    uint64_t added[BURST_SORT_COUNT];
} Bursts;

/// Ignores a thud that is too light to raise dust.
void bursts_add(Bursts *bursts, const Impact *impact);

void bursts_draw(const Bursts *bursts, BurstSort sort, double tick, Particles *particles);
