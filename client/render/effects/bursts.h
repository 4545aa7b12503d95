// What impacts look like: sparks, dust, splinters and blasts. A burst keeps no particles: each is
// worked out from the impact and its age.
#pragma once

#include "client/render/effects/particles.h"
#include "common/protocol/impact.h"

/// Of each type, after which the oldest goes.
enum { KEPT_BURSTS = 64, KEPT_CRACKS = 256 };

typedef enum { BURST_THUD, BURST_HIT, BURST_BLAST, BURST_CRACK, BURST_TYPE_COUNT } BurstType;

typedef struct {
    Impact impact;
    float size;       // about 1 for an ordinary one of its type
    bool is_clouded;  // a crack whose place is full of dust already, so that it raises none
} Burst;

/// All zeroes is none. The types are kept apart, so that a collapse's dust pushes out no blast.
typedef struct {
    Burst rings[BURST_TYPE_COUNT][KEPT_CRACKS];
    uint64_t added[BURST_TYPE_COUNT];
} Bursts;

/// Ignores a thud that is too light to raise dust.
void bursts_add(Bursts *bursts, const Impact *heard);

void bursts_draw(const Bursts *bursts, BurstType type, double tick, Particles *particles);
