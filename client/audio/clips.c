#include "client/audio/clips.h"

#include <assert.h>

// The level, the frequency and the decay, and then any other fields of a Layer by name.
// clang-format off
#define TONE(peak, frequency, ...) {LAYER_TONE, peak, frequency, .decay = __VA_ARGS__}
#define NOISE(peak, frequency, ...) {LAYER_NOISE, peak, frequency, .decay = __VA_ARGS__}
#define CRACKLE(peak, frequency, ...) {LAYER_CRACKLE, peak, frequency, .decay = __VA_ARGS__}
#define KNOCK(material) (CLIP_KNOCK + (material) - MATERIAL_STONE)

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

    // Masonry gives with a report and a groan, and grit follows.
    [CLIP_HIT + IMPACT_CRACK] = {4, 0.2f, 2.5f, {
        NOISE(1.0f, 2100, 0.011f, .bend = 0.45f, .glide = 0.015f),
        NOISE(0.6f, 1300, 0.014f, .start = 0.028f),
        TONE(0.55f, 120, 0.06f, .bend = 0.6f, .glide = 0.04f),
        CRACKLE(0.55f, 950, 0.08f),
        NOISE(0.3f, 190, 0.13f, .attack = 0.02f),
        CRACKLE(0.16f, 2700, 0.13f, .start = 0.05f, .attack = 0.04f)}},
    // Fibres snap one after another.
    [CLIP_SPLINTERING] = {3, 0.18f, 2, {
        NOISE(1.0f, 2600, 0.006f),
        TONE(0.5f, 290, 0.03f),
        CRACKLE(0.8f, 1700, 0.06f),
        NOISE(0.7f, 1900, 0.007f, .start = 0.045f),
        CRACKLE(0.5f, 720, 0.07f, .start = 0.02f),
        NOISE(0.45f, 3100, 0.006f, .start = 0.1f)}},
    // A crash, and splinters that tinkle after it.
    [CLIP_SHATTERING] = {4, 0.2f, 0.5f, {
        NOISE(1.0f, 5200, 0.05f),
        CRACKLE(0.6f, 5400, 0.13f),
        TONE(0.4f, 2950, 0.06f),
        TONE(0.35f, 4700, 0.05f, .start = 0.04f),
        TONE(0.3f, 6900, 0.04f, .start = 0.11f),
        TONE(0.22f, 3900, 0.05f, .start = 0.19f),
        TONE(0.15f, 8200, 0.04f, .start = 0.28f)}},
    // High notes outrun low ones through ice, so its crack dives.
    [CLIP_ICE_CRACKING] = {3, 0.15f, 1, {
        NOISE(1.0f, 4200, 0.012f),
        TONE(0.45f, 3400, 0.05f, .bend = 0.14f, .glide = 0.04f),
        CRACKLE(0.65f, 3300, 0.09f),
        NOISE(0.2f, 700, 0.04f)}},

    // A dull clack, with grit.
    [KNOCK(MATERIAL_STONE)] = {4, 0.2f, 2, {
        NOISE(0.9f, 1100, 0.009f),
        TONE(1.0f, 170, 0.02f),
        TONE(0.4f, 470, 0.012f),
        NOISE(0.45f, 380, 0.022f),
        CRACKLE(0.16f, 1900, 0.04f)}},
    // Fired clay clinks.
    [KNOCK(MATERIAL_BRICK)] = {4, 0.18f, 1, {
        NOISE(0.9f, 2000, 0.007f),
        TONE(0.7f, 760, 0.016f),
        TONE(0.55f, 1730, 0.013f),
        TONE(0.4f, 260, 0.018f),
        CRACKLE(0.15f, 2400, 0.035f)}},
    // A free bar's overtones are at 2.76, 5.40 and 8.93 times its note. Wood soon damps them,
    [KNOCK(MATERIAL_WOOD)] = {4, 0.14f, 0.7f, {
        TONE(1.0f, 240, 0.048f),
        TONE(0.6f, 662, 0.026f),
        TONE(0.25f, 1296, 0.011f),
        NOISE(0.5f, 1300, 0.004f)}},
    // and steel rings on.
    [KNOCK(MATERIAL_STEEL)] = {3, 0.12f, 0.3f, {
        TONE(0.6f, 440, 0.26f),
        TONE(1.0f, 1214, 0.2f),
        TONE(0.7f, 2376, 0.14f),
        TONE(0.45f, 3929, 0.09f),
        TONE(0.3f, 1231, 0.22f),
        NOISE(0.9f, 3600, 0.005f)}},
    [KNOCK(MATERIAL_GLASS)] = {4, 0.2f, 0, {
        TONE(1.0f, 2700, 0.07f),
        TONE(0.7f, 4450, 0.05f),
        TONE(0.45f, 7300, 0.03f),
        NOISE(0.6f, 5400, 0.004f)}},
    [KNOCK(MATERIAL_ICE)] = {4, 0.18f, 0.5f, {
        NOISE(1.0f, 3500, 0.006f),
        TONE(0.7f, 1500, 0.02f),
        TONE(0.5f, 2900, 0.014f),
        CRACKLE(0.3f, 4200, 0.03f)}},
    // A soft thump, whose note rises as it springs back.
    [KNOCK(MATERIAL_RUBBER)] = {3, 0.12f, 1, {
        TONE(1.0f, 105, 0.04f, .bend = 1.5f, .glide = 0.05f, .attack = 0.004f),
        NOISE(0.3f, 300, 0.014f, .attack = 0.003f)}},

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
    if (impact->kind == IMPACT_CRACK) {
        if (impact->material == MATERIAL_WOOD) return CLIP_SPLINTERING;
        if (impact->material == MATERIAL_GLASS) return CLIP_SHATTERING;
        if (impact->material == MATERIAL_ICE) return CLIP_ICE_CRACKING;
        if (impact->material == MATERIAL_STEEL || impact->material == MATERIAL_RUBBER)
            return CLIP_HIT + IMPACT_BREAK;
    }
    bool is_heavy = impact->impulse >= HEAVY_IMPULSE;
    if (is_heavy && impact->kind == IMPACT_BODIES) return CLIP_HEAVY_BODIES;
    if (is_heavy && impact->kind == IMPACT_GROUND) return CLIP_HEAVY_GROUND;
    return CLIP_HIT + impact->kind;
}

/// A typical one: its impulse, and how it is heard.
typedef struct {
    float impulse, gain, reach;
} Blow;

static SoundEvent sound_of_blow(Clip clip, Blow typical, const Impact *impact) {
    // Impulses span a million to one, so they are compressed into what a room can take.
    float strength = impact->impulse / typical.impulse;
    return (SoundEvent){
        .clip = clip,
        .gain = float_min(typical.gain * powf(strength, 0.4f), 1),
        .pitch = float_clamp(powf(strength, -0.08f), 0.7f, 1.4f),
        .scatter = 0.06f,
        .reach = typical.reach,
        .position = impact->position,
    };
}

static SoundEvent knock_of(const Impact *impact) {
    static const Blow typical[MATERIAL_KIND_COUNT] = {
        [MATERIAL_STONE] = {300, 0.45f, 18}, [MATERIAL_BRICK] = {100, 0.4f, 16},
        [MATERIAL_WOOD] = {40, 0.4f, 14},    [MATERIAL_STEEL] = {100, 0.35f, 20},
        [MATERIAL_GLASS] = {6, 0.25f, 14},   [MATERIAL_ICE] = {40, 0.35f, 14},
        [MATERIAL_RUBBER] = {30, 0.4f, 10},
    };
    assert(impact->material > MATERIAL_NONE && impact->material < MATERIAL_KIND_COUNT);
    return sound_of_blow(KNOCK(impact->material), typical[impact->material], impact);
}

SoundEvent sound_event_of_impact(const Impact *impact) {
    static const Blow typical[IMPACT_KIND_COUNT] = {
        [IMPACT_CRACK] = {60, 0.5f, 26},    [SHOT_PISTOL] = {12, 0.55f, 14},
        [SHOT_ARTILLERY] = {500, 0.7f, 28}, [SHOT_FIREBALL] = {15, 0.55f, 14},
        [SHOT_LASER] = {6, 0.4f, 14},       [IMPACT_BODIES] = {12, 0.4f, 14},
        [IMPACT_GROUND] = {12, 0.4f, 14},   [IMPACT_BLAST] = {125, 0.85f, 36},
        [IMPACT_BREAK] = {10, 0.6f, 24},
    };
    assert(impact->kind < IMPACT_KIND_COUNT);
    if (impact->kind == IMPACT_BODIES && impact->material != MATERIAL_NONE) return knock_of(impact);
    Blow blow = typical[impact->kind];
    if (clip_of(impact) == CLIP_SHATTERING) blow.impulse = 2;  // a pane's cracks have little area
    return sound_of_blow(clip_of(impact), blow, impact);
}

SoundEvent sound_event_of_ringing(const Impact *impact) {
    bool rings = impact->kind < SHOT_TYPE_COUNT || impact->kind == IMPACT_GROUND;
    if (!rings || impact->material == MATERIAL_NONE) return (SoundEvent){.pitch = 1};
    SoundEvent knock = knock_of(impact);
    if (impact->kind == IMPACT_GROUND) knock.gain *= 0.5f;  // turf is soft
    return knock;
}

SoundEvent sound_event_of_cue(Cue cue) {
    assert(cue < CUE_COUNT);
    bool is_aside = cue == CUE_CHAT || cue == CUE_REFUSED;
    return (SoundEvent){.clip = CLIP_CUE + cue, .gain = is_aside ? 0.2f : 0.35f, .pitch = 1};
}
