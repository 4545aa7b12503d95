// Every sound that the game has, and which of them each thing that happens makes.
#pragma once

#include "client/audio/cues.h"
#include "client/audio/synth.h"
#include "client/session/view.h"
#include "common/protocol/impact.h"

typedef enum {
    CLIP_FIRING,                               // plus a ShotType
    CLIP_HIT = CLIP_FIRING + SHOT_TYPE_COUNT,  // plus an ImpactKind
    CLIP_HEAVY_BODIES = CLIP_HIT + IMPACT_KIND_COUNT,
    CLIP_HEAVY_GROUND,
    CLIP_SPLINTERING,
    CLIP_SHATTERING,
    CLIP_ICE_CRACKING,
    CLIP_KNOCK,                                       // plus a MaterialKind, less MATERIAL_STONE
    CLIP_CUE = CLIP_KNOCK + MATERIAL_KIND_COUNT - 1,  // plus a Cue
    CLIP_COUNT = CLIP_CUE + CUE_COUNT
} Clip;

enum { MAX_VARIANTS = 6 };

/// From 1 to MAX_VARIANTS.
int clip_variant_count(Clip clip);

Wave clip_render(Clip clip, int variant);

typedef struct {
    Clip clip;
    float gain;     // up to 1, from near by
    float pitch;    // a multiple of the clip's
    float scatter;  // the fraction by which the pitch may differ from one time to the next
    float reach;    // m within which it has its full gain; 0 for a sound with no place
    Vec3 position;
} SoundEvent;

SoundEvent sound_event_of_firing(const ViewShot *shot);

/// Louder and deeper with the impulse.
SoundEvent sound_event_of_impact(const Impact *impact);

/// What is heard beside that: the material that a shot has hit, or that has hit the ground. Its
/// gain is 0 where there is none.
SoundEvent sound_event_of_ringing(const Impact *impact);

SoundEvent sound_event_of_cue(Cue cue);
