// The sizes and small parts that the lab's panels share.
#pragma once

#include "client/ui/widgets/theme.h"

#define LAB_TEXT 12.0f
#define LAB_INSET 12.0f                        // from a panel's sides
#define LAB_STRIP 30.0f                        // the height of a panel of one line
#define LAB_GLASS ((Colour){13, 17, 26, 222})  // darker than COLOUR_GLASS, for small figures

/// These draw at the left of `row` or its right, and cut off what they took. A key that has no
/// room is left out.
void lab_draw_swatch(Canvas *canvas, Rect *row, Colour colour);
void lab_draw_key(Canvas *canvas, Rect *row, Align side, const char *key, const char *words);
void lab_draw_hint(KeyCaptions keys, Canvas *canvas, Rect *row, Align side, Action action,
                   const char *words);
