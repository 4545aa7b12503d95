// The names over the other players.
#include <stdlib.h>

#include "client/ui/hud/hud.h"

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
