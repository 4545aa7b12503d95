#include "client/ui/widgets/canvas.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "client/ui/text/layout.h"
#include "common/base/text.h"

#define CAP_HEIGHT 0.72f     // of an em
#define LINE_HEIGHT 1.4f     // of an em
#define ROUNDING_SLACK 0.5f  // pixels, so that text fits in the width that it was measured at

void canvas_begin(Canvas *canvas, int pixel_width, int pixel_height) {
    canvas->pixel_width = pixel_width;
    canvas->pixel_height = pixel_height;
    float width = float_max((float)pixel_width, 1), height = float_max((float)pixel_height, 1);
    float largest = float_min(width / CANVAS_MIN_WIDTH, height / CANVAS_MIN_HEIGHT);
    canvas->scale = float_min(float_max(height / 720, 0.85f), largest);
    canvas->width = width / canvas->scale;
    canvas->height = height / canvas->scale;
    canvas->opacity = 1;
    array_clear(&canvas->quads);
    array_clear(&canvas->words);
}

void canvas_free(Canvas *canvas) {
    array_free(&canvas->quads);
    array_free(&canvas->words);
}

// ---- Shapes ----

static void add(Canvas *canvas, Quad quad) {
    quad.colour = colour_fade(quad.colour, canvas->opacity);
    if (quad.colour.a > 0 && quad.half_width > 0 && quad.half_height > 0)
        array_push(&canvas->quads, quad);
}

static Quad quad_over(Rect pixels, Colour colour) {
    return (Quad){.x = pixels.x + pixels.width / 2,
                  .y = pixels.y + pixels.height / 2,
                  .half_width = pixels.width / 2,
                  .half_height = pixels.height / 2,
                  .cosine = 1,
                  .atlas_x = -1,
                  .colour = colour};
}

void canvas_outline(Canvas *canvas, Rect rect, float radius, float thickness, Colour colour) {
    if (rect.width <= 0 || rect.height <= 0) return;
    float scale = canvas->scale, left = roundf(rect.x * scale), top = roundf(rect.y * scale);
    float width = float_max(roundf((rect.x + rect.width) * scale) - left, 1);
    float height = float_max(roundf((rect.y + rect.height) * scale) - top, 1);
    Quad quad = quad_over((Rect){left, top, width, height}, colour);
    quad.radius = float_min(radius * scale, float_min(width, height) / 2);
    quad.border = thickness > 0 ? float_max(roundf(thickness * scale), 1) : 0;
    add(canvas, quad);
}

void canvas_fill(Canvas *canvas, Rect rect, float radius, Colour colour) {
    canvas_outline(canvas, rect, radius, 0, colour);
}

void canvas_line(Canvas *canvas, float x0, float y0, float x1, float y1, float thickness,
                 Colour colour) {
    float half = canvas->scale / 2, length = hypotf(x1 - x0, y1 - y0);
    add(canvas, (Quad){.x = (x0 + x1) * half,
                       .y = (y0 + y1) * half,
                       .half_width = (length + thickness) * half,
                       .half_height = thickness * half,
                       .cosine = length > 0 ? (x1 - x0) / length : 1,
                       .sine = length > 0 ? (y1 - y0) / length : 0,
                       .radius = thickness * half,
                       .atlas_x = -1,
                       .colour = colour});
}

void canvas_disc(Canvas *canvas, float x, float y, float radius, Colour colour) {
    canvas_line(canvas, x, y, x, y, 2 * radius, colour);
}

// ---- Text ----

Font canvas_font(const Canvas *canvas, TextStyle style) {
    float pixels = float_clamp(roundf(style.size * canvas->scale), 1, MAX_FONT_PIXELS);
    return (Font){(int)pixels, style.is_bold};
}

float canvas_text_width(const Canvas *canvas, TextStyle style, const char *text) {
    return layout_width(canvas->fonts, canvas_font(canvas, style), text, strlen(text))
           / canvas->scale;
}

/// `x` and `baseline` are whole pixels.
static void add_glyphs(Canvas *canvas, Pen pen, float x, float baseline, Colour colour) {
    while (pen_step(&pen)) {
        const Glyph *glyph = &pen.glyph;
        Quad quad = quad_over((Rect){x + roundf(pen.x) + (float)glyph->left,
                                     baseline - (float)glyph->top, glyph->width, glyph->height},
                              colour);
        quad.atlas_x = glyph->x;
        quad.atlas_y = glyph->y;
        add(canvas, quad);
    }
}

static void note_words(Canvas *canvas, const char *text, size_t length) {
    size_t start = canvas->words.count ? canvas->words.count - 1 : 0;
    array_resize(&canvas->words, start + length + 2);
    memcpy(canvas->words.items + start, text, length);
    canvas->words.items[start + length] = '\n';
}

/// The first `length` bytes of `text`, and then `ending`. Returns their width.
static float add_line(Canvas *canvas, Rect rect, TextStyle style, const char *text, size_t length,
                      const char *ending) {
    Font font = canvas_font(canvas, style);
    Pen body = {.fonts = canvas->fonts, .font = font, .text = text, .length = length};
    Pen tail = {.fonts = canvas->fonts, .font = font, .text = ending, .length = strlen(ending)};
    float body_width = layout_width(canvas->fonts, font, text, length);
    float width = body_width + layout_width(canvas->fonts, font, ending, tail.length);

    float scale = canvas->scale, spare = rect.width * scale - width;
    float x = roundf(rect.x * scale + spare * (float)style.align / ALIGN_RIGHT);
    float y = roundf((rect.y + rect.height / 2) * scale + CAP_HEIGHT * (float)font.pixels / 2);
    add_glyphs(canvas, body, x, y, style.colour);
    add_glyphs(canvas, tail, x + body_width, y, style.colour);
    return width / scale;
}

static float room_in(const Canvas *canvas, float width) {
    return width * canvas->scale + ROUNDING_SLACK;
}

static float add_elided(Canvas *canvas, Rect rect, TextStyle style, const char *text) {
    Font font = canvas_font(canvas, style);
    size_t length = layout_elide(canvas->fonts, font, text, room_in(canvas, rect.width));
    return add_line(canvas, rect, style, text, length, text[length] ? ELLIPSIS : "");
}

float canvas_text(Canvas *canvas, Rect rect, TextStyle style, const char *text) {
    note_words(canvas, text, strlen(text));
    return add_elided(canvas, rect, style, text);
}

float canvas_print(Canvas *canvas, Rect rect, TextStyle style, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    text_format_safe(text, sizeof text, format, arguments);
    va_end(arguments);
    return canvas_text(canvas, rect, style, text);
}

static const char *next_line(const char *text, size_t length) {
    return text + length + strspn(text + length, " ");
}

float canvas_paragraph(Canvas *canvas, Rect rect, TextStyle style, const char *text) {
    note_words(canvas, text, strlen(text));
    Font font = canvas_font(canvas, style);
    float top = rect.y, height = style.size * LINE_HEIGHT;
    while (*text) {
        Rect line = rect_cut_top(&rect, height);
        if (rect.height < height - 0.5f) {
            add_elided(canvas, line, style, text);
            break;
        }
        size_t length = layout_wrap(canvas->fonts, font, text, room_in(canvas, rect.width));
        add_line(canvas, line, style, text, length, "");
        text = next_line(text, length);
    }
    return rect.y - top;
}

float canvas_paragraph_height(const Canvas *canvas, float width, TextStyle style,
                              const char *text) {
    Font font = canvas_font(canvas, style);
    float height = 0;
    while (*text) {
        text = next_line(text, layout_wrap(canvas->fonts, font, text, room_in(canvas, width)));
        height += style.size * LINE_HEIGHT;
    }
    return height;
}

const char *canvas_words(const Canvas *canvas) {
    return canvas->words.count ? canvas->words.items : "";
}

// ---- Rectangles ----

Rect rect_cut_top(Rect *rect, float height) {
    rect->y += height;
    rect->height -= height;
    return (Rect){rect->x, rect->y - height, rect->width, height};
}

Rect rect_cut_bottom(Rect *rect, float height) {
    rect->height -= height;
    return (Rect){rect->x, rect->y + rect->height, rect->width, height};
}

Rect rect_cut_left(Rect *rect, float width) {
    rect->x += width;
    rect->width -= width;
    return (Rect){rect->x - width, rect->y, width, rect->height};
}

Rect rect_cut_right(Rect *rect, float width) {
    rect->width -= width;
    return (Rect){rect->x + rect->width, rect->y, width, rect->height};
}

Rect canvas_middle(const Canvas *canvas, float width, float height) {
    return (Rect){(canvas->width - width) / 2, (canvas->height - height) / 2, width, height};
}
