// The colours, sizes and small parts that every screen shares. Sizes are in a canvas's units.
#pragma once

#include "client/settings/keys.h"
#include "client/ui/widgets/canvas.h"
#include "common/protocol/round.h"

#define COLOUR_TEXT ((Colour){243, 245, 249, 255})
#define COLOUR_DIM ((Colour){176, 186, 202, 255})
#define COLOUR_FAINT ((Colour){122, 133, 152, 255})
#define COLOUR_ACCENT ((Colour){255, 184, 66, 255})
#define COLOUR_ON_ACCENT ((Colour){34, 24, 6, 255})
#define COLOUR_GOOD ((Colour){108, 219, 148, 255})
#define COLOUR_BAD ((Colour){255, 122, 108, 255})
#define COLOUR_PANEL ((Colour){19, 23, 33, 246})  // for what takes the player's attention
#define COLOUR_GLASS ((Colour){13, 17, 26, 200})  // for what stays up during play
#define COLOUR_WELL ((Colour){0, 0, 0, 90})
#define COLOUR_CONTROL ((Colour){255, 255, 255, 18})
#define COLOUR_LINE ((Colour){255, 255, 255, 36})

#define TEXT_SMALL 13.0f
#define TEXT_BODY 15.0f
#define TEXT_HEADING 22.0f
#define TEXT_DISPLAY 30.0f

#define MARGIN 16.0f   // from the window's edge
#define PADDING 24.0f  // within a panel
#define GAP 8.0f
#define CONTROL_HEIGHT 34.0f
#define CONTROL_RADIUS 7.0f
#define GLASS_RADIUS 10.0f

static inline TextStyle style_plain(float size, Colour colour) {
    return (TextStyle){.size = size, .colour = colour};
}

static inline TextStyle style_bold(float size, Colour colour) {
    return (TextStyle){.size = size, .colour = colour, .is_bold = true};
}

#define HEADING_STYLE style_bold(TEXT_HEADING, COLOUR_TEXT)
#define STRONG_STYLE style_bold(TEXT_BODY, COLOUR_TEXT)
#define BODY_STYLE style_plain(TEXT_BODY, COLOUR_TEXT)
#define DIM_STYLE style_plain(TEXT_BODY, COLOUR_DIM)
#define NOTE_STYLE style_plain(TEXT_SMALL, COLOUR_DIM)
#define FAINT_STYLE style_plain(TEXT_SMALL, COLOUR_FAINT)
#define ALERT_STYLE style_plain(TEXT_SMALL, COLOUR_ACCENT)

static inline TextStyle style_centred(TextStyle style) {
    style.align = ALIGN_CENTRE;
    return style;
}

static inline TextStyle style_right(TextStyle style) {
    style.align = ALIGN_RIGHT;
    return style;
}

static inline Colour colour_with_opacity(Colour colour, uint8_t opacity) {
    colour.a = opacity;
    return colour;
}

/// That of the player's avatar, made pale enough to read on a panel.
Colour theme_player_colour(uint32_t player);

void theme_panel(Canvas *canvas, Rect rect);
void theme_glass(Canvas *canvas, Rect rect);
void theme_bar(Canvas *canvas, Rect rect, float fraction, Colour colour);

/// A line of text on glass, centred on `x`.
void theme_banner(Canvas *canvas, float x, float top, TextStyle style, const char *text);

/// Draws a key at the left of `rect`, or the right, and cuts it off.
void theme_keycap(Canvas *canvas, Rect *rect, Align side, const char *label);
float theme_keycap_width(const Canvas *canvas, const char *label);

typedef struct {
    const Bindings *bindings;
    const char *(*label)(int key);  // in the player's layout; may be or give NULL, for the key_name
} KeyCaptions;

/// As printed on the player's keyboard. Valid until the next call.
const char *key_caption(KeyCaptions keys, Key key);

/// The caption of the action's first key, or NULL when it has none.
const char *action_caption(KeyCaptions keys, Action action);

const char *mode_title(Mode mode);
const char *mode_summary(Mode mode);
