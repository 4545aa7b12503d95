// The system's fonts, through fontconfig and FreeType, and an atlas of the glyphs that are in use.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/base/error.h"

enum { ATLAS_SIZE = 2048, MAX_FONT_PIXELS = 400 };

typedef struct Fonts Fonts;

typedef struct {
    int pixels;  // to the em; kept between 1 and MAX_FONT_PIXELS
    bool is_bold;
} Font;

/// In pixels.
typedef struct {
    int16_t x, y, width, height;  // in the atlas; of no size when there is nothing to draw
    int16_t left, top;            // from the pen on the baseline; `top` is upwards
    float advance;
    bool is_missing;  // no font has it, so it is a box
    uint16_t face;    // which font gave it, and its number there
    uint32_t index;
} Glyph;

/// Coverage, one byte to a pixel, in rows from the top.
typedef struct {
    const uint8_t *pixels;
    int rows_used;
    uint64_t version;  // changes whenever the pixels do
} Atlas;

/// Never NULL: with no font on the system, every glyph is a box.
Fonts *fonts_create(void);

/// Accepts NULL.
void fonts_destroy(Fonts *fonts);

/// Returns false when there is no font at all, which the player should be told on the terminal.
bool fonts_check(const Fonts *fonts, Error *error);

/// From the first font that has the character. Once the atlas is full, new glyphs have their
/// advance but no picture, until fonts_make_room.
Glyph fonts_glyph(Fonts *fonts, Font font, uint32_t code);

/// What to add to the pen between two glyphs.
float fonts_kerning(Fonts *fonts, Font font, const Glyph *left, const Glyph *right);

/// Empties the atlas if it is full, and then returns true: earlier glyphs must be got again.
bool fonts_make_room(Fonts *fonts);

Atlas fonts_atlas(const Fonts *fonts);
