#include "client/ui/widgets/theme.h"

#include "client/render/appearance.h"

#define PANEL_RADIUS 14.0f
#define KEYCAP_HEIGHT 18.0f
#define KEYCAP_STYLE style_centred(style_bold(12, COLOUR_TEXT))

static uint8_t pale(uint8_t channel) {
    return (uint8_t)(channel + (255 - channel) * 2 / 5);
}

Colour theme_player_colour(uint32_t player) {
    Colour colour = player_colour(player);
    return (Colour){pale(colour.r), pale(colour.g), pale(colour.b), 255};
}

void theme_panel(Canvas *canvas, Rect rect) {
    canvas_fill(canvas, rect, PANEL_RADIUS, COLOUR_PANEL);
}

void theme_glass(Canvas *canvas, Rect rect) {
    canvas_fill(canvas, rect, GLASS_RADIUS, COLOUR_GLASS);
}

void theme_bar(Canvas *canvas, Rect rect, float fraction, Colour colour) {
    canvas_fill(canvas, rect, rect.height, COLOUR_LINE);
    rect.width *= float_clamp(fraction, 0, 1);
    canvas_fill(canvas, rect, rect.height, colour);
}

void theme_banner(Canvas *canvas, float x, float top, TextStyle style, const char *text) {
    float width = canvas_text_width(canvas, style, text) + 2 * style.size;
    width = float_min(width, canvas->width - 2 * MARGIN);
    Rect rect = {x - width / 2, top, width, 2.1f * style.size};
    theme_glass(canvas, rect);
    canvas_text(canvas, rect_inset(rect, style.size / 2, 0), style_centred(style), text);
}

float theme_keycap_width(const Canvas *canvas, const char *label) {
    return float_max(canvas_text_width(canvas, KEYCAP_STYLE, label) + 10, KEYCAP_HEIGHT);
}

void theme_keycap(Canvas *canvas, Rect *rect, Align side, const char *label) {
    float width = float_min(theme_keycap_width(canvas, label), rect->width);
    Rect cap = side == ALIGN_RIGHT ? rect_cut_right(rect, width) : rect_cut_left(rect, width);
    cap = rect_inset(cap, 0, float_max((cap.height - KEYCAP_HEIGHT) / 2, 1));
    canvas_fill(canvas, cap, 4, COLOUR_LINE);
    canvas_text(canvas, cap, KEYCAP_STYLE, label);
}

const char *key_caption(KeyCaptions keys, Key key) {
    const char *label = keys.label ? keys.label(key) : NULL;
    if (!label || !*label) label = key_name(key);
    return label ? label : "?";
}

const char *action_caption(KeyCaptions keys, Action action) {
    for (int slot = 0; slot < KEYS_PER_ACTION; slot++) {
        Key key = keys.bindings->of[action][slot];
        if (key != KEY_NONE) return key_caption(keys, key);
    }
    return NULL;
}

const char *mode_title(Mode mode) {
    static const char *const titles[MODE_COUNT] = {"Sandbox", "Par", "Versus"};
    return mode < MODE_COUNT ? titles[mode] : "Other";
}

const char *mode_summary(Mode mode) {
    static const char *const summaries[MODE_COUNT] = {
        "No clock, no goal: just knock it down.",
        "Bring it down in as few shots as you can.",
        "Topple the most before the time is up.",
    };
    return mode < MODE_COUNT ? summaries[mode] : "";
}
