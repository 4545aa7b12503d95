// Makes a sound out of layers, each a tone or filtered noise that swells and dies away.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { SAMPLE_RATE = 44100, MAX_LAYERS = 7 };

typedef enum {
    LAYER_TONE,     // a sine
    LAYER_NOISE,    // a wide band around the frequency
    LAYER_CRACKLE,  // sparse ticks that ring at the frequency
} LayerKind;

typedef struct {
    LayerKind kind;
    float level;   // its peak, against the other layers'; 0 ends the list
    float hertz;   // at first
    float decay;   // s in which it falls by a factor of e
    float bend;    // the frequency heads for this multiple of `hertz`; 0 for a steady one
    float glide;   // s in which it gets all but 1/e of the way
    float start;   // s
    float attack;  // s; at least half a millisecond is taken, to avoid a click
} Layer;

typedef struct {
    int variants;
    float scatter;  // the fraction by which a variant's frequencies and decays may differ
    float drive;    // saturation, whose overtones carry a low sound on small speakers; 0 for none
    Layer layers[MAX_LAYERS];
} Recipe;

/// Mono, with its peak just under full scale, and silent at both ends.
typedef struct {
    int16_t *samples;  // for the caller to free
    size_t count;
} Wave;

Wave synth_render(const Recipe *recipe, uint64_t seed);
