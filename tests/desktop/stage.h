// A window with an OpenGL 3.3 context on a virtual screen, for drawing without the client.
#pragma once

#include "tests/desktop/desktop.h"

/// Makes the context current, and loads it. There is one at a time.
void stage_open(Desktop *desktop, int width, int height);

void stage_close(void);

/// Shows what was drawn, as the client does at the end of a frame.
void stage_swap(void);

/// Reads the bottom left corner of the bound framebuffer.
void stage_read(Image *image, int width, int height);

/// Counts the calls that draw, from now until stage_stop_counting, which returns the count.
void stage_start_counting(void);
int stage_stop_counting(void);
