// Sets text from left to right, with kerning but no shaping. Widths are in pixels, and lengths in
// bytes. Any bytes will do as text.
#pragma once

#include <stddef.h>

#include "client/ui/text/fonts.h"

#define ELLIPSIS "\u2026"

/// Walks along a line: set the first four, and call pen_step until it returns false.
typedef struct {
    Fonts *fonts;
    Font font;
    const char *text;
    size_t length;
    size_t at;    // past the glyph
    Glyph glyph;  // that was last stepped to
    float x;      // of that glyph
    float width;  // up to its end
} Pen;

bool pen_step(Pen *pen);

float layout_width(Fonts *fonts, Font font, const char *text, size_t length);

/// All of the text's length if it fits, or else of what fits before an ELLIPSIS.
size_t layout_elide(Fonts *fonts, Font font, const char *text, float width);

/// The length of the first line, which ends at a space if it can, and has at least one character.
/// The next begins after the spaces that follow it.
size_t layout_wrap(Fonts *fonts, Font font, const char *text, float width);
