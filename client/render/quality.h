// The levels of quality that a picture can be drawn at.
#pragma once

#include <stdbool.h>

enum { MAX_CASCADES = 3 };

/// How much work a frame is given.
typedef struct {
    const char *name;
    int samples;            // per pixel; 0 for no multisampling
    bool is_fine;           // soft shadows, textures, clouds, hills, and boxes lit at every pixel
    int round_segments;     // around a sphere: a multiple of 4
    int cylinder_segments;  // an even number
    int shadow_texels;      // along a shadow map's edge
    int cascade_count;
    float cascade_half_widths[MAX_CASCADES];  // m, from the finest shadow map to the widest
} Quality;

/// "high", or "low" for drawing without a GPU. NULL for any other name.
const Quality *quality_find(const char *name);
