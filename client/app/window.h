// The program's one window, with its OpenGL context and its input.
#pragma once

#include "client/app/input.h"
#include "common/base/error.h"

enum { WINDOW_TITLE_SIZE = 384 };  // bytes

typedef struct Window Window;

/// Opens it hidden, with a current and loaded OpenGL 3.3 context of `samples` per pixel, or as near
/// as there is. Returns NULL when there is no display or no such OpenGL.
Window *window_open(int samples, Error *error);

/// Destroys `window`, and opens another in its place as window_open does.
Window *window_reopen(Window *window, int samples, Error *error);

/// Accepts NULL.
void window_close(Window *window);

/// Whether the open window is drawn by the CPU, as by Mesa's llvmpipe.
bool window_lacks_gpu(void);

/// It takes hold of the mouse when it first has focus.
void window_show(Window *window);

/// Waits until a frame is due, and handles events. Returns false once the player has closed it.
bool window_begin_frame(Window *window);

/// Shows what was drawn. On some desktops this blocks for as long as the window is out of sight.
void window_end_frame(Window *window);

/// The window owns it.
Input *window_input(Window *window);

bool window_holds_mouse(const Window *window);

/// In pixels, which on a dense screen are not the desktop's units. Returns false when there is
/// nothing to draw on, as while the window is minimised.
bool window_drawable_size(const Window *window, int *width, int *height);

void window_set_title(Window *window, const char *title);

/// What the player's keyboard has printed on a letter key, in capitals if it is ASCII.
typedef struct {
    char text[8];
} KeyLabel;

KeyLabel window_key_label(int key);
