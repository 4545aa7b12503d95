// Text that xdotool alone cannot give a program reliably.
#pragma once

#include <uchar.h>

#include "tests/desktop/desktop.h"

/// Puts `text` on the desktop's clipboard, presses Ctrl+V, and hands the text to whoever asks.
void typing_paste(Desktop *desktop, const char *text);

/// Gives each character a spare key for good. xdotool lends one only for the instant of a press,
/// which a busy program misses.
void typing_add_keys(Desktop *desktop, const char32_t *characters);
