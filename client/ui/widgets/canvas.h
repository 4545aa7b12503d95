// A flat list of rounded rectangles, lines and glyphs, from the back to the front. Filling it needs
// no OpenGL. Callers measure in units from the top left; a unit is a pixel at 1280 by 720, and a
// canvas is never less than CANVAS_MIN_WIDTH by CANVAS_MIN_HEIGHT units.
#pragma once

#include "client/render/picture.h"
#include "client/ui/text/fonts.h"
#include "common/base/array.h"

#define CANVAS_MIN_WIDTH 853.0f
#define CANVAS_MIN_HEIGHT 480.0f

typedef struct {
    float x, y, width, height;
} Rect;

/// In pixels. The GPU reads it as it is: see shaders/canvas.vert.
typedef struct {
    float x, y, half_width, half_height;  // around its centre
    float cosine, sine;                   // of its turn
    float radius;                         // of the corners
    float border;                         // the width of an outline; 0 to fill it
    float atlas_x, atlas_y;               // of a glyph's top left; negative for a plain shape
    Colour colour;
} Quad;

/// Start with all zeroes but for `fonts`, and call canvas_begin.
typedef struct {
    Fonts *fonts;
    int pixel_width, pixel_height;
    float scale;          // pixels to a unit
    float width, height;  // units
    float opacity;        // multiplies that of whatever is added
    ARRAY(Quad) quads;
    ARRAY(char) words;  // see canvas_words
} Canvas;

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Align;

typedef struct {
    float size;  // units to the em
    Colour colour;
    bool is_bold;
    Align align;
} TextStyle;

/// Empties the canvas, and keeps its memory.
void canvas_begin(Canvas *canvas, int pixel_width, int pixel_height);
void canvas_free(Canvas *canvas);

/// Rectangles are moved to whole pixels, so that their edges are sharp.
void canvas_fill(Canvas *canvas, Rect rect, float radius, Colour colour);
void canvas_outline(Canvas *canvas, Rect rect, float radius, float thickness, Colour colour);
void canvas_disc(Canvas *canvas, float x, float y, float radius, Colour colour);

/// With round ends.
void canvas_line(Canvas *canvas, float x0, float y0, float x1, float y1, float thickness,
                 Colour colour);

/// One line, midway up `rect`, ending in an ellipsis if it is too wide. Returns its width.
float canvas_text(Canvas *canvas, Rect rect, TextStyle style, const char *text);
__attribute__((format(printf, 4, 5))) float canvas_print(Canvas *canvas, Rect rect, TextStyle style,
                                                         const char *format, ...);

/// Wraps text from the top of `rect`, in as many lines as fit. Returns the height that it took.
float canvas_paragraph(Canvas *canvas, Rect rect, TextStyle style, const char *text);

float canvas_text_width(const Canvas *canvas, TextStyle style, const char *text);
float canvas_paragraph_height(const Canvas *canvas, float width, TextStyle style, const char *text);

/// The font that a style comes to on this canvas, for the functions of client/ui/text/layout.h.
Font canvas_font(const Canvas *canvas, TextStyle style);

/// All the text on the canvas, a line for each piece. The tests read the screens by it.
const char *canvas_words(const Canvas *canvas);

static inline Rect rect_inset(Rect rect, float x, float y) {
    return (Rect){rect.x + x, rect.y + y, rect.width - 2 * x, rect.height - 2 * y};
}

static inline bool rect_holds(Rect rect, float x, float y) {
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

/// These take a strip off one side of `rect`, and return it.
Rect rect_cut_top(Rect *rect, float height);
Rect rect_cut_bottom(Rect *rect, float height);
Rect rect_cut_left(Rect *rect, float width);
Rect rect_cut_right(Rect *rect, float width);

/// Of that size, in the middle of the canvas.
Rect canvas_middle(const Canvas *canvas, float width, float height);
