// A window with an OpenGL 3.3 context on a virtual screen, for drawing without the client.
#pragma once

#include "tests/desktop/desktop.h"

/// Makes the context current, and loads it. There is one at a time.
void gl_window_open(Desktop *desktop, int width, int height);

void gl_window_close(void);

/// Shows what was drawn, as the client does at the end of a frame.
void gl_window_swap(void);

/// Reads the bottom left corner of the bound framebuffer.
void gl_window_read(Image *image, int width, int height);

/// Counts the calls that draw, from now until gl_window_stop_counting, which returns the count.
void gl_window_start_counting(void);
int gl_window_stop_counting(void);
