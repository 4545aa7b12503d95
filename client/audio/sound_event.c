#include "client/audio/sound_event.h"

#include <assert.h>

#define HEAVY_IMPULSE 15.0f  // N s, from which a knock is a thud

SoundEvent sound_event_of_firing(const ViewShot *shot) {
    static const struct {
        float gain, reach;
    } firings[SHOT_TYPE_COUNT] = {
        [SHOT_PISTOL] = {0.45f, 8},
        [SHOT_ARTILLERY] = {0.7f, 16},
        [SHOT_FIREBALL] = {0.55f, 8},
        [SHOT_LASER] = {0.22f, 8},
    };
    assert(shot->type < SHOT_TYPE_COUNT);
    return (SoundEvent){
        .clip = CLIP_FIRING + shot->type,
        .gain = firings[shot->type].gain,
        .pitch = 1,
        .scatter = 0.03f,
        .reach = shot->is_own ? 0 : firings[shot->type].reach,
        .position = shot->position,
    };
}

static Clip clip_of(const Impact *impact) {
    bool is_heavy = impact->impulse >= HEAVY_IMPULSE;
    if (is_heavy && impact->kind == IMPACT_BODIES) return CLIP_HEAVY_BODIES;
    if (is_heavy && impact->kind == IMPACT_GROUND) return CLIP_HEAVY_GROUND;
    return CLIP_HIT + impact->kind;
}

SoundEvent sound_event_of_impact(const Impact *impact) {
    // A typical blow of each kind: its impulse in N s, and how it is heard.
    static const struct {
        float impulse, gain, reach;
    } typical[IMPACT_KIND_COUNT] = {
        [SHOT_PISTOL] = {12, 0.55f, 14},   [SHOT_ARTILLERY] = {500, 0.7f, 28},
        [SHOT_FIREBALL] = {15, 0.55f, 14}, [SHOT_LASER] = {6, 0.4f, 14},
        [IMPACT_BODIES] = {12, 0.4f, 14},  [IMPACT_GROUND] = {12, 0.4f, 14},
        [IMPACT_BLAST] = {8, 0.85f, 36},
    };
    assert(impact->kind < IMPACT_KIND_COUNT);
    // Impulses span a million to one, so they are compressed into what a room can take.
    float strength = impact->impulse / typical[impact->kind].impulse;
    return (SoundEvent){
        .clip = clip_of(impact),
        .gain = float_min(typical[impact->kind].gain * powf(strength, 0.4f), 1),
        .pitch = float_clamp(powf(strength, -0.08f), 0.7f, 1.4f),
        .scatter = 0.06f,
        .reach = typical[impact->kind].reach,
        .position = impact->position,
    };
}

SoundEvent sound_event_of_cue(Cue cue) {
    assert(cue < CUE_COUNT);
    bool is_aside = cue == CUE_CHAT || cue == CUE_REFUSED;
    return (SoundEvent){.clip = CLIP_CUE + cue, .gain = is_aside ? 0.2f : 0.35f, .pitch = 1};
}
