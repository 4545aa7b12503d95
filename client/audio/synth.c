#include "client/audio/synth.h"

#include "common/base/memory.h"
#include "common/math/random.h"

#define DECAYS_HEARD 6.0f  // after which a layer is 52 dB down
#define LEAST_ATTACK 0.0005f
#define FADE_OUT 0.01f  // s
#define TICKS_OF_CRACKLE_PER_SECOND 110.0f
#define RUMBLE_HERTZ 25.0f  // what is lower is not heard, and only uses up the speakers' range
#define PEAK 0.9f

static size_t samples_in(float seconds) {
    return (size_t)(seconds * SAMPLE_RATE);
}

static size_t length_of(const Layer *layer) {
    return samples_in(layer->attack + DECAYS_HEARD * layer->decay);
}

/// What is left after one sample of something that falls by a factor of e in `seconds`.
static float kept_per_sample(float seconds) {
    return expf(-1 / (seconds * SAMPLE_RATE));
}

typedef struct {
    float low, band;
} Filter;

/// Chamberlin's state-variable filter, which is stable up to about 7 kHz. `turn` is the centre
/// frequency in radians per sample.
static float band_pass(Filter *filter, float input, float turn, float damping) {
    filter->low += turn * filter->band;
    filter->band += turn * (input - filter->low - damping * filter->band);
    return filter->band;
}

static void render_source(const Layer *layer, Random *random, float *out, size_t count) {
    float turn = 2 * PI * layer->hertz / SAMPLE_RATE, phase = 0;
    float last_turn = layer->bend > 0 ? turn * layer->bend : turn;
    float kept = layer->bend > 0 ? kept_per_sample(layer->glide) : 1;
    Filter first = {0}, second = {0};
    for (size_t i = 0; i < count; i++) {
        turn = last_turn + (turn - last_turn) * kept;
        if (layer->kind == LAYER_TONE) {
            out[i] = sinf(phase);
            phase += phase > PI ? turn - 2 * PI : turn;
            continue;
        }
        float noise = random_between(random, -1, 1);
        if (layer->kind == LAYER_NOISE) {
            out[i] = band_pass(&second, band_pass(&first, noise, turn, 1.1f), turn, 1.1f);
        } else {
            bool ticks = random_between(random, 0, SAMPLE_RATE) < TICKS_OF_CRACKLE_PER_SECOND;
            out[i] = band_pass(&first, ticks ? noise : 0, turn, 0.3f);
        }
    }
}

static void apply_envelope(const Layer *layer, float *samples, size_t count) {
    size_t rise = samples_in(float_max(layer->attack, LEAST_ATTACK));
    float kept = kept_per_sample(layer->decay), level = 1, floor = expf(-DECAYS_HEARD);
    for (size_t i = 0; i < count; i++) {
        if (i >= rise) level *= kept;
        samples[i] *= i < rise ? (float)i / (float)rise : level - floor;
    }
}

static void scale_to_peak(float *samples, size_t count, float wanted) {
    float peak = 1e-9f;
    for (size_t i = 0; i < count; i++) peak = float_max(peak, fabsf(samples[i]));
    for (size_t i = 0; i < count; i++) samples[i] *= wanted / peak;
}

static void add_layer(const Layer *layer, Random *random, float *mix) {
    size_t count = length_of(layer), start = samples_in(layer->start);
    float *samples = memory_allocate(count, sizeof *samples);
    render_source(layer, random, samples, count);
    apply_envelope(layer, samples, count);
    scale_to_peak(samples, count, layer->level);
    for (size_t i = 0; i < count; i++) mix[start + i] += samples[i];
    free(samples);
}

static void master(float *mix, size_t count, float drive) {
    scale_to_peak(mix, count, 1);
    float rumble = 0, fade = FADE_OUT * SAMPLE_RATE;
    for (size_t i = 0; i < count; i++) {
        float saturated = mix[i] / (1 + drive * fabsf(mix[i]));
        rumble += (saturated - rumble) * (2 * PI * RUMBLE_HERTZ / SAMPLE_RATE);
        mix[i] = (saturated - rumble) * float_min(1, (float)(count - 1 - i) / fade);
    }
    scale_to_peak(mix, count, PEAK * INT16_MAX);
}

Wave synth_render(const Recipe *recipe, uint64_t seed) {
    Random random = {seed};
    Layer layers[MAX_LAYERS];
    size_t layer_count = 0, count = 0;
    for (; layer_count < MAX_LAYERS && recipe->layers[layer_count].level > 0; layer_count++) {
        Layer *layer = &layers[layer_count];
        *layer = recipe->layers[layer_count];
        layer->hertz *= 1 + random_between(&random, -recipe->scatter, recipe->scatter);
        layer->decay *= 1 + random_between(&random, -recipe->scatter, recipe->scatter);
        size_t end = samples_in(layer->start) + length_of(layer);
        if (end > count) count = end;
    }
    float *mix = memory_allocate(count, sizeof *mix);
    for (size_t i = 0; i < layer_count; i++) add_layer(&layers[i], &random, mix);
    master(mix, count, recipe->drive);

    Wave wave = {memory_allocate(count, sizeof *wave.samples), count};
    for (size_t i = 0; i < count; i++) wave.samples[i] = (int16_t)lrintf(mix[i]);
    free(mix);
    return wave;
}
