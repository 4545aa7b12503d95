// Draws pictures off the screen, and reads their pixels back. It needs a current context.
#pragma once

#include <stdint.h>

#include "client/render/renderer.h"

/// All zeroes is none.
typedef struct {
    int width, height;
    Renderer *renderer;
    unsigned framebuffer, colour, depth;
} Easel;

/// Close it whether this fails or not.
bool easel_open(Easel *easel, const Quality *quality, int width, int height, Error *error);
void easel_close(Easel *easel);

/// Draws at the easel's size, whatever the picture's is, and fills a frame as footage.h has it.
/// These all leave framebuffer 0 bound.
void easel_draw(Easel *easel, const Picture *picture, uint8_t *frame);

/// Fills a frame from the framebuffer that is bound.
void easel_read(int width, int height, uint8_t *frame);
