// Draws pictures off the screen, and reads their pixels back, in a window's context or a Headless.
#pragma once

#include <stdint.h>

#include "client/render/renderer.h"
#include "client/ui/widgets/canvas_renderer.h"
#include "common/base/error.h"

/// All zeroes is none.
typedef struct {
    int width, height;
    Renderer *renderer;
    unsigned framebuffer, colour, depth;
} Offscreen;

/// Close it whether this fails or not.
bool offscreen_open(Offscreen *offscreen, const Quality *quality, int width, int height,
                    Error *error);
void offscreen_close(Offscreen *offscreen);

/// Draws at its own size, whatever the picture's is, and fills a frame as film_file.h has it.
/// These all leave framebuffer 0 bound.
void offscreen_draw(Offscreen *offscreen, const Picture *picture, uint8_t *frame);

/// The same, with a canvas of that size over the picture, unless `renderer` is NULL.
void offscreen_draw_with_canvas(Offscreen *offscreen, const Picture *picture,
                                CanvasRenderer *renderer, const Canvas *canvas, uint8_t *frame);

/// Fills a frame from the framebuffer that is bound.
void offscreen_read(int width, int height, uint8_t *frame);

/// An OpenGL 3.3 context with no window and no display, from EGL. All zeroes is none.
typedef struct {
    void *display, *context;
} Headless;

/// Makes it current, and loads it.
bool headless_open(Headless *headless, Error *error);
void headless_close(Headless *headless);
