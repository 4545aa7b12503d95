// The small parts that the lab's panels share.

#include "client/ui/lab/panels/panels.h"

void lab_draw_swatch(Canvas *canvas, Rect *row, Colour colour) {
    Rect place = rect_cut_left(row, 13);
    canvas_disc(canvas, place.x + 4, place.y + place.height / 2, 4,
                colour_with_opacity(colour, 255));
}

void lab_draw_key(Canvas *canvas, Rect *row, Align side, const char *key, const char *words) {
    float width = theme_keycap_width(canvas, key), space = *words ? 12 : 3;
    if (*words) width += 5 + canvas_text_width(canvas, LAB_LABEL_STYLE, words);
    if (width > row->width) return;
    Rect (*cut)(Rect *, float) = side == ALIGN_RIGHT ? rect_cut_right : rect_cut_left;
    Rect place = cut(row, width);
    cut(row, space);
    theme_keycap(canvas, &place, ALIGN_LEFT, key);
    if (*words) canvas_text(canvas, place, style_right(LAB_LABEL_STYLE), words);
}

void lab_draw_hint(KeyCaptions keys, Canvas *canvas, Rect *row, Align side, Action action,
                   const char *words) {
    const char *key = action_caption(keys, action);
    if (key) lab_draw_key(canvas, row, side, key, words);
}
