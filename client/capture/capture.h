// Saves a PNG of the frame on the screen, or a GIF of the last seconds. It keeps pictures and not
// pixels, so nothing is read from the GPU until it is asked, and threads write the files. They are
// new ones, in the user's pictures folder or else the working one.
#pragma once

#include "client/render/picture.h"
#include "client/render/quality.h"
#include "common/base/error.h"
#include "common/protocol/time.h"

typedef struct Capture Capture;

/// Needs no context. The caller owns the result.
Capture *capture_create(void);

/// Needs the window's context, if it was ever given a frame. It finishes what it is saving, for up
/// to 10 s, and prints the lines that were not taken. Accepts NULL.
void capture_destroy(Capture *capture);

/// For the keys. Each takes effect in the next capture_frame, and is answered by a line.
void capture_want_screenshot(Capture *capture);
void capture_want_clip(Capture *capture);

/// Call it when `picture` and all over it have been drawn into framebuffer 0, before the swap.
/// While it saves a clip it draws one more small picture, and leaves framebuffer 0 bound.
void capture_frame(Capture *capture, const Picture *picture, const Quality *quality,
                   Nanoseconds now);

/// Gives the next line for the player, such as "Saved topple-2026-12-25-193005.png", or why not.
bool capture_take_line(Capture *capture, Error *line);
