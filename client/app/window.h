// The program's one window, with its OpenGL context. This file alone calls GLFW.
#pragma once

#include <GLFW/glfw3.h>

#include "client/settings/settings.h"
#include "common/base/error.h"

enum { WINDOW_TITLE_SIZE = 512 };  // bytes

typedef struct Window Window;

typedef enum {
    ON_KEY,          // `code`, `action`, `modifiers`
    ON_BUTTON,       // `code`, `action`
    ON_CHARACTER,    // `code`
    ON_WHEEL,        // `y`
    ON_POINTER,      // `x`, `y`: a free cursor, in the framebuffer's pixels
    ON_CURSOR,       // `x`, `y`: a held one
    ON_CURSOR_JUMP,  // the next ON_CURSOR is the desktop's doing
    ON_FOCUS_LOST,
} WindowEventKind;

/// With GLFW's codes.
typedef struct {
    WindowEventKind kind;
    int code, action, modifiers;
    double x, y;
} WindowEvent;

/// Opens it hidden, with a current and loaded OpenGL 3.3 context. Returns NULL when there is no
/// display or no such OpenGL.
Window *window_open(Error *error);

/// Accepts NULL.
void window_close(Window *window);

/// Whether the open window is drawn by the CPU, as by Mesa's llvmpipe.
bool window_lacks_gpu(void);

void window_show(Window *window);

/// Waits until a frame is due, at `max_rate` a second or for 0 at the screen's rate, and gathers
/// events. Returns false once the player has closed the window.
bool window_begin_frame(Window *window, int max_rate);

/// Gives the oldest event, or returns false.
bool window_take_event(Window *window, WindowEvent *event);

/// Shows what was drawn. Under XWayland this can be slow while the window is out of sight.
void window_end_frame(Window *window);

/// With MOUSE_DRAGGED a held mouse keeps its pointer, and ON_CURSOR comes only while a button is
/// down. The left button is then passed on as it is released, and only if it was not dragged.
void window_set_mouse_mode(Window *window, MouseMode mode);

/// Call it every frame. A wanted mouse is held while the window has the focus; after the player has
/// been in another window, that takes a click.
void window_want_mouse(Window *window, bool wants);
bool window_holds_mouse(const Window *window);

/// In pixels, which on a dense screen are not the desktop's units. Returns false when there is
/// nothing to draw on, as while the window is minimised.
bool window_drawable_size(const Window *window, int *width, int *height);

/// On the screen that has the window's middle. These two do nothing unless there is a change.
void window_set_full_screen(Window *window, bool is_full);
void window_set_title(Window *window, const char *title);

/// Valid until the next call.
const char *window_clipboard(Window *window);

/// What the player's layout types with a key, in lower case; NULL for a key such as Shift, and
/// until the window has had the focus.
const char *window_key_name(int key);
