// The colours that a builder gives its bodies.
#pragma once

#include "server/scene/body.h"

enum { MAX_BUILDER_COLOURS = 16 };

typedef struct {
    uint32_t colours[MAX_BUILDER_COLOURS];
    uint32_t count;    // 0 leaves the body's own colour
    bool is_gradient;  // or else each body takes one of the colours by chance
    float variation;   // how far a body's brightness may stray, as a fraction
} Colouring;

/// Reads a builder's "gradient" or "palette"; either may be NULL. Errors are as in fields.h.
bool colouring_read(const Json *gradient, const Json *palette, Colouring *colouring, Error *error);

/// The colour of the body numbered `id`, which lies `along` the gradient, from 0 to 1.
uint32_t colouring_pick(const Colouring *colouring, uint32_t own, float along, uint64_t id);
