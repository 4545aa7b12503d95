#include "client/audio/clips.h"

#include <assert.h>

// The level, the frequency and the decay, and then any other fields of a Layer by name.
// clang-format off
#define TONE(peak, frequency, ...) {LAYER_TONE, peak, frequency, .decay = __VA_ARGS__}
#define NOISE(peak, frequency, ...) {LAYER_NOISE, peak, frequency, .decay = __VA_ARGS__}
#define CRACKLE(peak, frequency, ...) {LAYER_CRACKLE, peak, frequency, .decay = __VA_ARGS__}

static const Recipe RECIPES[CLIP_COUNT] = {
    // A dry crack with a small kick.
    [CLIP_FIRING + SHOT_PISTOL] = {3, 0.06f, 2, {
        NOISE(1.0f, 3600, 0.014f, .bend = 0.4f, .glide = 0.02f),
        TONE(0.7f, 520, 0.022f, .bend = 0.27f, .glide = 0.012f),
        NOISE(0.2f, 900, 0.06f)}},
    // A cannon's boom, and its roll.
    [CLIP_FIRING + SHOT_ARTILLERY] = {2, 0.06f, 3, {
        TONE(1.0f, 170, 0.16f, .bend = 0.28f, .glide = 0.045f),
        NOISE(0.7f, 1900, 0.05f, .bend = 0.2f, .glide = 0.04f),
        NOISE(0.45f, 320, 0.26f, .bend = 0.4f, .glide = 0.3f, .attack = 0.02f)}},
    // A rising whoosh of flame.
    [CLIP_FIRING + SHOT_FIREBALL] = {2, 0.08f, 0.5f, {
        NOISE(1.0f, 260, 0.15f, .bend = 5.5f, .glide = 0.22f, .attack = 0.08f),
        NOISE(0.6f, 150, 0.11f, .attack = 0.015f),
        CRACKLE(0.3f, 3000, 0.16f, .attack = 0.1f)}},
    // Two sines that dive and beat.
    [CLIP_FIRING + SHOT_LASER] = {2, 0.02f, 1, {
        TONE(1.0f, 2900, 0.05f, .bend = 0.11f, .glide = 0.04f),
        TONE(0.5f, 3050, 0.055f, .bend = 0.11f, .glide = 0.042f),
        NOISE(0.15f, 5500, 0.006f)}},

    // Brass rings.
    [CLIP_HIT + SHOT_PISTOL] = {4, 0.1f, 1, {
        NOISE(1.0f, 2400, 0.007f),
        TONE(0.6f, 430, 0.018f),
        TONE(0.3f, 1870, 0.04f),
        TONE(0.2f, 3110, 0.03f)}},
    // Iron into masonry, and the rubble after.
    [CLIP_HIT + SHOT_ARTILLERY] = {3, 0.12f, 3, {
        TONE(1.0f, 130, 0.09f, .bend = 0.42f, .glide = 0.03f),
        NOISE(0.9f, 1100, 0.045f, .bend = 0.35f, .glide = 0.05f),
        NOISE(0.3f, 220, 0.14f),
        CRACKLE(0.3f, 1300, 0.15f, .start = 0.03f)}},
    // A soft puff that sizzles.
    [CLIP_HIT + SHOT_FIREBALL] = {3, 0.12f, 1, {
        NOISE(1.0f, 520, 0.06f, .bend = 0.35f, .glide = 0.06f, .attack = 0.008f),
        NOISE(0.15f, 4800, 0.11f, .attack = 0.03f),
        CRACKLE(0.35f, 2600, 0.12f)}},
    // A spark.
    [CLIP_HIT + SHOT_LASER] = {3, 0.12f, 2, {
        NOISE(0.8f, 5200, 0.016f),
        TONE(0.7f, 900, 0.022f, .bend = 3.6f, .glide = 0.025f),
        CRACKLE(0.5f, 4200, 0.035f)}},
    // A block's overtones are not in tune with each other.
    [CLIP_HIT + IMPACT_BODIES] = {6, 0.2f, 1, {
        NOISE(0.9f, 1900, 0.006f),
        TONE(0.7f, 390, 0.018f),
        TONE(0.5f, 870, 0.012f),
        TONE(0.3f, 1490, 0.008f),
        NOISE(0.3f, 600, 0.022f)}},
    [CLIP_HEAVY_BODIES] = {4, 0.18f, 2, {
        NOISE(0.8f, 1100, 0.012f),
        TONE(1.0f, 150, 0.04f),
        TONE(0.6f, 340, 0.026f),
        TONE(0.3f, 610, 0.016f),
        CRACKLE(0.15f, 1500, 0.05f)}},
    // Turf does not ring.
    [CLIP_HIT + IMPACT_GROUND] = {4, 0.18f, 1.5f, {
        TONE(1.0f, 210, 0.022f, .bend = 0.55f, .glide = 0.015f),
        NOISE(0.7f, 420, 0.02f, .attack = 0.002f),
        NOISE(0.08f, 2400, 0.025f)}},
    [CLIP_HEAVY_GROUND] = {4, 0.15f, 2.5f, {
        TONE(1.0f, 125, 0.06f, .bend = 0.45f, .glide = 0.025f),
        NOISE(0.7f, 260, 0.045f, .attack = 0.003f),
        NOISE(0.06f, 1700, 0.05f)}},
    [CLIP_HIT + IMPACT_BLAST] = {2, 0.1f, 4, {
        NOISE(0.9f, 3000, 0.09f, .bend = 0.1f, .glide = 0.07f),
        TONE(1.0f, 110, 0.25f, .bend = 0.35f, .glide = 0.08f),
        NOISE(0.7f, 260, 0.4f, .bend = 0.3f, .glide = 0.4f, .attack = 0.03f),
        CRACKLE(0.12f, 1700, 0.35f, .start = 0.12f, .attack = 0.1f)}},
    // A snap, and the twang of what has gone slack.
    [CLIP_HIT + IMPACT_BREAK] = {3, 0.15f, 2, {
        NOISE(1.0f, 3200, 0.008f),
        CRACKLE(0.5f, 2200, 0.03f),
        TONE(0.6f, 620, 0.07f, .bend = 0.3f, .glide = 0.05f),
        TONE(0.3f, 1450, 0.05f, .bend = 0.35f, .glide = 0.05f)}},

    // The cues are in C major, so that they agree when they overlap.
    [CLIP_CUE + CUE_COUNTDOWN] = {1, 0, 0.5f, {
        TONE(1.0f, 523.25f, 0.06f, .attack = 0.004f)}},
    [CLIP_CUE + CUE_ROUND_START] = {1, 0, 0.5f, {
        TONE(1.0f, 1046.5f, 0.16f, .attack = 0.004f),
        TONE(0.5f, 523.25f, 0.16f, .attack = 0.004f)}},
    [CLIP_CUE + CUE_ROUND_OVER] = {1, 0, 0, {
        TONE(0.8f, 523.25f, 0.14f, .attack = 0.004f),
        TONE(0.8f, 659.26f, 0.14f, .start = 0.12f, .attack = 0.004f),
        TONE(0.8f, 783.99f, 0.2f, .start = 0.24f, .attack = 0.004f),
        TONE(1.0f, 1046.5f, 0.28f, .start = 0.36f, .attack = 0.004f)}},
    [CLIP_CUE + CUE_CHAT] = {1, 0, 0, {
        TONE(0.7f, 987.77f, 0.025f, .attack = 0.003f),
        TONE(1.0f, 1318.5f, 0.045f, .start = 0.06f, .attack = 0.003f)}},
    [CLIP_CUE + CUE_REFUSED] = {1, 0, 5, {
        TONE(1.0f, 220, 0.018f, .attack = 0.003f),
        TONE(1.0f, 164.81f, 0.028f, .start = 0.09f, .attack = 0.003f)}},
};
// clang-format on

int clip_variant_count(Clip clip) {
    assert(clip < CLIP_COUNT);
    return RECIPES[clip].variants;
}

Wave clip_render(Clip clip, int variant) {
    assert(variant >= 0 && variant < clip_variant_count(clip));
    return synth_render(&RECIPES[clip], (uint64_t)clip * MAX_VARIANTS + (uint64_t)variant);
}

// ---- What each thing that happens sounds like ----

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
        [IMPACT_BLAST] = {125, 0.85f, 36}, [IMPACT_BREAK] = {10, 0.6f, 24},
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
