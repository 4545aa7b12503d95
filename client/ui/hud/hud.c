#include "client/ui/hud/hud.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/render/appearance.h"
#include "common/base/memory.h"

#define SLOT_WIDTH 92.0f
#define SLOT_PITCH 98.0f
#define NOTICEABLE_PACE 0.9f
#define NOTICEABLE_LOSS 0.01f

void hud_observe(Hud *hud, const UiModel *model) {
    if (!model->roster) {
        *hud = (Hud){0};
        return;
    }
    if (model->cooldown > hud->cooldown) hud->full_cooldown = model->cooldown;
    hud->cooldown = model->cooldown;
    if (model->stats.shots_refused > hud->shots_refused)
        hud->refusal_shows_until = model->now + 3 * SECOND;
    hud->shots_refused = model->stats.shots_refused;
}

static float readiness(const Hud *hud) {
    return hud->cooldown > 0 ? 1 - hud->cooldown / hud->full_cooldown : 1;
}

// ---- Aiming ----

static void draw_cross(Canvas *canvas, float spread, float edge, Colour colour) {
    static const float arms[][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    // Whole pixels either side of the middle keep the four arms alike.
    float pixel = 1 / canvas->scale, thickness = 2 * float_max(roundf(canvas->scale), 1) * pixel;
    float x = roundf((float)canvas->pixel_width / 2) * pixel;
    float y = roundf((float)canvas->pixel_height / 2) * pixel;
    for (size_t i = 0; i < COUNT_OF(arms); i++)
        canvas_line(canvas, x + spread * arms[i][0], y + spread * arms[i][1],
                    x + (spread + 6) * arms[i][0], y + (spread + 6) * arms[i][1], thickness + edge,
                    colour);
}

void hud_draw_crosshair(const Hud *hud, AimStatus aim, Canvas *canvas) {
    const char *trouble = aim == AIM_OUT_OF_RANGE ? "Out of range"
                          : aim == AIM_BLOCKED    ? "Blocked"
                                                  : NULL;
    float spread = 6 + 6 * (1 - readiness(hud));
    draw_cross(canvas, spread, 2.2f, COLOUR_GLASS);
    draw_cross(canvas, spread, 0, trouble ? COLOUR_BAD : COLOUR_TEXT);
    if (!trouble) return;

    // To the left, since the arc comes from the right and a short shot lands below.
    TextStyle style = style_bold(TEXT_SMALL, COLOUR_TEXT);
    float width = canvas_text_width(canvas, style, trouble) + 2 * GAP;
    Rect label = {canvas->width / 2 - 28 - width, canvas->height / 2 - 12, width, 24};
    theme_glass(canvas, label);
    canvas_text(canvas, label, style_centred(style), trouble);
}

static void draw_rays(Canvas *canvas, float x, float y, float radius) {
    enum { RAYS = 12 };
    for (int i = 0; i < RAYS; i++) {
        SinCos way = float_sin_cos(2 * PI * (float)i / RAYS);
        float tip = radius + (i % 2 ? 7.5f : 5);
        canvas_line(canvas, x + radius * way.cos, y + radius * way.sin, x + tip * way.cos,
                    y + tip * way.sin, 2, (Colour){255, 200, 70, 255});
    }
}

static void draw_ball(Canvas *canvas, float x, float y, ShotSpec shot, bool bursts) {
    float radius = float_min(4 + 12 * shot.radius, bursts ? 8.5f : 13);
    Colour colour = shot_colour(shot.type);
    if (bursts) draw_rays(canvas, x, y, radius);
    bool is_dark = colour.r + colour.g + colour.b < 3 * 80;
    canvas_disc(canvas, x, y, radius + (is_dark ? 1.5f : 3),
                is_dark ? COLOUR_DIM : colour_with_opacity(colour, 60));
    canvas_disc(canvas, x, y, radius, colour);
    canvas_disc(canvas, x - 0.33f * radius, y - 0.33f * radius, 0.27f * radius,
                (Colour){255, 255, 255, 170});
}

static void draw_slot(const Hud *hud, const UiModel *model, Canvas *canvas, ShotType type,
                      Rect slot) {
    static const char *const titles[SHOT_TYPE_COUNT] = {"Pistol", "Artillery", "Fireball", "Laser"};
    bool is_chosen = type == model->chosen;
    theme_glass(canvas, slot);
    if (is_chosen) {
        Rect charge = slot;
        charge.width *= readiness(hud);
        canvas_fill(canvas, charge, GLASS_RADIUS, colour_with_opacity(COLOUR_ACCENT, 56));
        canvas_outline(canvas, slot, GLASS_RADIUS, 2,
                       hud->cooldown > 0 ? COLOUR_DIM : COLOUR_ACCENT);
    }
    bool bursts = type == SHOT_FIREBALL && model->fireballs_burst;
    draw_ball(canvas, slot.x + slot.width / 2, slot.y + 21, shot_tuned(&model->tunings, type),
              bursts);
    const char *key = action_caption(ui_key_captions(model), (Action)(ACTION_PISTOL + (int)type));
    if (key)
        canvas_text(canvas, (Rect){slot.x + 9, slot.y + 6, 24, 16},
                    style_bold(12, is_chosen ? COLOUR_ACCENT : COLOUR_DIM), key);
    if (is_chosen && model->aim == AIM_RAW)
        canvas_text(canvas, (Rect){slot.x, slot.y + 6, slot.width - 7, 16},
                    style_right(style_plain(11, COLOUR_ACCENT)), "raw");
    TextStyle style = is_chosen ? style_bold(TEXT_SMALL, COLOUR_TEXT) : NOTE_STYLE;
    canvas_text(canvas, rect_cut_bottom(&slot, 28), style_centred(style), titles[type]);
}

Rect hud_shot_bar(const Canvas *canvas) {
    const float width = SHOT_TYPE_COUNT * SLOT_PITCH - (SLOT_PITCH - SLOT_WIDTH);
    return (Rect){(canvas->width - width) / 2, canvas->height - MARGIN - SHOT_BAR_HEIGHT, width,
                  SHOT_BAR_HEIGHT};
}

void hud_draw_shot_bar(const Hud *hud, const UiModel *model, Canvas *canvas) {
    Rect bar = hud_shot_bar(canvas);
    canvas->opacity = model->roster->round.phase == PHASE_PLAYING ? 1 : 0.6f;
    for (ShotType type = 0; type < SHOT_TYPE_COUNT; type++)
        draw_slot(hud, model, canvas, type,
                  (Rect){bar.x + (float)type * SLOT_PITCH, bar.y, SLOT_WIDTH, bar.height});
    canvas->opacity = 1;
}

// ---- The connection ----

static int signal_bars(const UiModel *model) {
    const ClientStats *stats = &model->stats;
    if (model->connection != UI_PLAYING || stats->silence > NOTICEABLE_SILENCE) return 0;
    if (stats->round_trip > 0.25f || stats->loss > 0.1f) return 1;
    return stats->round_trip > 0.1f || stats->loss > 0.02f ? 2 : 3;
}

static void draw_signal(const UiModel *model, Canvas *canvas) {
    const Colour colours[] = {COLOUR_BAD, COLOUR_BAD, COLOUR_ACCENT, COLOUR_GOOD};
    int bars = signal_bars(model);
    char text[64] = "No signal";
    if (bars > 0) {
        int used = snprintf(text, sizeof text, "%.0f ms",
                            (double)float_clamp(1000 * model->stats.round_trip, 0, 9999));
        if (model->stats.loss >= NOTICEABLE_LOSS)
            snprintf(text + used, sizeof text - (size_t)used, "  \u00b7  %.0f%% lost",
                     (double)(100 * model->stats.loss));
    }
    TextStyle style = style_plain(TEXT_SMALL, bars ? COLOUR_TEXT : COLOUR_BAD);
    float width = canvas_text_width(canvas, style, text) + 43;
    Rect rect = {canvas->width - MARGIN - width, MARGIN, width, 30};
    theme_glass(canvas, rect);
    for (int i = 0; i < 3; i++) {
        float height = 5 + 3.5f * (float)i;
        canvas_fill(canvas, (Rect){rect.x + 11 + 5 * (float)i, rect.y + 21 - height, 3, height}, 1,
                    i < bars ? colours[bars] : COLOUR_LINE);
    }
    rect_cut_left(&rect, 31);
    canvas_text(canvas, rect, style, text);
}

static void draw_warning(const Hud *hud, const UiModel *model, Canvas *canvas, float top) {
    const ClientStats *stats = &model->stats;
    char text[160];
    if (model->connection == UI_REJOINING)
        snprintf(text, sizeof text, "Rejoining\u2026 %s", model->trouble ? model->trouble : "");
    else if (stats->silence > NOTICEABLE_SILENCE)
        snprintf(text, sizeof text, "Waiting for the server\u2026 %.0f s", (double)stats->silence);
    else if (model->now < hud->refusal_shows_until && stats->last_refusal)
        snprintf(text, sizeof text, "Shot refused: %s", stats->last_refusal);
    else if (stats->server_pace > 0 && stats->server_pace < NOTICEABLE_PACE)
        snprintf(text, sizeof text, "The server is running at %.0f%% speed",
                 (double)(100 * stats->server_pace));
    else
        return;
    theme_banner(canvas, canvas->width / 2, top, style_bold(TEXT_BODY, COLOUR_ACCENT), text);
}

// ---- Hints ----

static const char *const HINTS[] = {"Lab", "Keys", "Menu"};

/// NULL for a hint that does not show. The lab's needs more room than the smallest canvas has.
static const char *hint_key(const UiModel *model, const Canvas *canvas, size_t hint) {
    if (hint == 0)
        return canvas->width < 960 ? NULL : action_caption(ui_key_captions(model), ACTION_LAB);
    return hint == 1 ? action_caption(ui_key_captions(model), ACTION_HELP) : "Esc";
}

Rect hud_hints(const UiModel *model, const Canvas *canvas) {
    float width = GAP;
    for (size_t i = 0; i < COUNT_OF(HINTS); i++) {
        const char *key = hint_key(model, canvas, i);
        if (key)
            width += theme_keycap_width(canvas, key)
                     + canvas_text_width(canvas, NOTE_STYLE, HINTS[i]) + 17;
    }
    return (Rect){canvas->width - MARGIN - width, canvas->height - MARGIN - 30, width, 30};
}

static void draw_hints(const UiModel *model, Canvas *canvas) {
    Rect rect = hud_hints(model, canvas);
    theme_glass(canvas, rect);
    rect_cut_left(&rect, GAP);
    for (size_t i = 0; i < COUNT_OF(HINTS); i++) {
        const char *key = hint_key(model, canvas, i);
        if (!key) continue;
        theme_keycap(canvas, &rect, ALIGN_LEFT, key);
        rect_cut_left(&rect, 6);
        rect_cut_left(&rect, canvas_text(canvas, rect, NOTE_STYLE, HINTS[i]) + 11);
    }
}

void hud_draw_status(const Hud *hud, const UiModel *model, Canvas *canvas, float warning_top) {
    draw_signal(model, canvas);
    draw_warning(hud, model, canvas, warning_top);
    draw_hints(model, canvas);
}

// ---- The list of keys ----

static void draw_action(const UiModel *model, Canvas *canvas, Rect row, Action action) {
    for (int slot = KEYS_PER_ACTION - 1; slot >= 0; slot--) {
        Key key = model->settings->keys.of[action][slot];
        if (key == KEY_NONE) continue;
        theme_keycap(canvas, &row, ALIGN_RIGHT, key_caption(ui_key_captions(model), key));
        rect_cut_right(&row, 4);
    }
    canvas_text(canvas, row, NOTE_STYLE, action_label(action));
}

// The lab lists its own keys.
void hud_draw_key_list(const UiModel *model, Canvas *canvas) {
    enum { COUNT = GAME_ACTION_COUNT + 2 };
    const float top = MARGIN + 30 + GAP, head = 32, column_width = 280;
    float room = canvas->height - top - MARGIN - SHOT_BAR_HEIGHT - GAP - 16 - head;
    int columns = room >= 20 * COUNT ? 1 : 2, rows = (COUNT + columns - 1) / columns;
    float row_height = float_min(25, room / (float)rows), width = (float)columns * column_width;
    Rect area = {canvas->width - MARGIN - width, top, width, (float)rows * row_height + head + 16};
    canvas_fill(canvas, area, 14,
                colour_with_opacity(COLOUR_PANEL, 255));  // it may lie over the lab
    area = rect_inset(area, 14, GAP);
    canvas_text(canvas, rect_cut_top(&area, head), style_bold(TEXT_BODY + 1, COLOUR_TEXT), "Keys");

    const char *look_key = model->settings->mouse == MOUSE_DRAGGED ? "Drag" : "Mouse";
    for (int i = 0; i < COUNT; i++) {
        int column = i / rows, place = i % rows;
        Rect row = {area.x + (float)column * column_width, area.y + (float)place * row_height,
                    column_width - 28, row_height};
        if (i > 0 && i < COUNT - 1) {
            draw_action(model, canvas, row, (Action)(i - 1));
            continue;
        }
        theme_keycap(canvas, &row, ALIGN_RIGHT, i == 0 ? look_key : "Esc");
        canvas_text(canvas, row, NOTE_STYLE, i == 0 ? "Look around" : "Menu");
    }
}

// ---- The names over the other players ----

#define TAG_RANGE 150.0f  // m
#define TAG_NEAREST 1.5f  // m; avatars that are nearer are not drawn

static int compare_distances(const void *left, const void *right) {
    const UiTag *a = left, *b = right;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

static bool overlaps_any(Rect a, const Rect *others, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Rect b = others[i];
        if (a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height
            && b.y < a.y + a.height)
            return true;
    }
    return false;
}

enum { MAX_PANELS = 96 };

// A panel is a filled shape that is at least a line high.
static size_t find_panels(const Canvas *canvas, Rect panels[MAX_PANELS]) {
    size_t count = 0;
    for (size_t i = 0; i < canvas->quads.count && count < MAX_PANELS; i++) {
        const Quad *quad = &canvas->quads.items[i];
        float width = 2 * quad->half_width / canvas->scale;
        float height = 2 * quad->half_height / canvas->scale;
        Rect rect = {quad->x / canvas->scale - width / 2, quad->y / canvas->scale - height / 2,
                     width, height};
        if (quad->atlas_x < 0 && height > 22 && width > 22) panels[count++] = rect;
    }
    return count;
}

// In a crowd, the nearer name wins.
void hud_draw_name_tags(const UiModel *model, Canvas *canvas) {
    if (model->tag_count == 0) return;
    UiTag tags[MAX_PLAYERS];
    Rect drawn[MAX_PANELS + MAX_PLAYERS],
        screen = {0, 0, (float)model->width, (float)model->height};
    size_t count = 0, drawn_count = find_panels(canvas, drawn);
    for (size_t i = 0; i < model->tag_count && count < MAX_PLAYERS; i++) {
        UiTag tag = model->tags[i];
        if (tag.player < MAX_PLAYERS && tag.distance > TAG_NEAREST && tag.distance < TAG_RANGE
            && rect_holds(screen, tag.x, tag.y))
            tags[count++] = tag;
    }
    qsort(tags, count, sizeof *tags, compare_distances);
    for (size_t i = 0; i < count; i++) {
        const char *name = model->roster->players[tags[i].player].name.text;
        TextStyle style =
            style_centred(style_bold(TEXT_SMALL, theme_player_colour(tags[i].player)));
        float width = float_min(canvas_text_width(canvas, style, name), 180) + 2 * GAP;
        Rect rect = {tags[i].x / canvas->scale - width / 2, tags[i].y / canvas->scale - 24, width,
                     22};
        if (!*name || overlaps_any(rect, drawn, drawn_count)) continue;
        drawn[drawn_count++] = rect;
        canvas->opacity = 4 * (1 - tags[i].distance / TAG_RANGE);
        canvas_fill(canvas, rect, CONTROL_RADIUS, COLOUR_GLASS);
        canvas_text(canvas, rect_inset(rect, GAP - 1, 0), style, name);
    }
    canvas->opacity = 1;
}
