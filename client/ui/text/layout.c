#include "client/ui/text/layout.h"

#include <string.h>

#include "common/base/utf8.h"

bool pen_step(Pen *pen) {
    if (pen->at >= pen->length) return false;
    Glyph next = fonts_glyph(pen->fonts, pen->font, utf8_next(pen->text, &pen->at));
    pen->x = pen->width + fonts_kerning(pen->fonts, pen->font, &pen->glyph, &next);
    pen->width = pen->x + next.advance;
    pen->glyph = next;
    return true;
}

float layout_width(Fonts *fonts, Font font, const char *text, size_t length) {
    Pen pen = {.fonts = fonts, .font = font, .text = text, .length = length};
    while (pen_step(&pen)) continue;
    return pen.width;
}

/// The length of as many whole characters as fit.
static size_t layout_fit(Fonts *fonts, Font font, const char *text, float width) {
    Pen pen = {.fonts = fonts, .font = font, .text = text, .length = strlen(text)};
    size_t length = 0;
    while (pen_step(&pen) && pen.width <= width) length = pen.at;
    return length;
}

size_t layout_elide(Fonts *fonts, Font font, const char *text, float width) {
    size_t length = layout_fit(fonts, font, text, width);
    if (!text[length]) return length;
    float room = width - layout_width(fonts, font, ELLIPSIS, strlen(ELLIPSIS));
    length = layout_fit(fonts, font, text, room);
    while (length > 0 && text[length - 1] == ' ') length--;
    return length;
}

size_t layout_wrap(Fonts *fonts, Font font, const char *text, float width) {
    size_t length = layout_fit(fonts, font, text, width);
    if (!text[length]) return length;
    for (size_t end = length; end > 0; end--)
        if (text[end] == ' ') return end;
    if (length == 0) utf8_next(text, &length);
    return length;
}
