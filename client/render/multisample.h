// A framebuffer with several samples to a pixel, so that the window needs none.
#pragma once

#include <glad/gl.h>
#include <stdbool.h>

/// All zeroes is none.
typedef struct {
    GLuint framebuffer, colour_texture, depth;
    int width, height, samples;
    bool is_usable;
} Multisample;

/// Makes it anew if its size differs, with as many of `samples` as the driver has, and leaves its
/// texture bound to the active unit. Returns false if the driver cannot make it.
bool multisample_fit(Multisample *target, int width, int height, int samples);

void multisample_destroy(Multisample *target);
