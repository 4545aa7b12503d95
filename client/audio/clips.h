// Every sound that the game has.
#pragma once

#include "client/audio/cues.h"
#include "client/audio/synth.h"
#include "common/protocol/impact.h"
#include "common/protocol/shots.h"

typedef enum {
    CLIP_FIRING,                               // plus a ShotType
    CLIP_HIT = CLIP_FIRING + SHOT_TYPE_COUNT,  // plus an ImpactKind
    CLIP_HEAVY_BODIES = CLIP_HIT + IMPACT_KIND_COUNT,
    CLIP_HEAVY_GROUND,
    CLIP_CUE,  // plus a Cue
    CLIP_COUNT = CLIP_CUE + CUE_COUNT
} Clip;

enum { MAX_VARIANTS = 6 };

/// From 1 to MAX_VARIANTS.
int clip_variant_count(Clip clip);

Wave clip_render(Clip clip, int variant);
