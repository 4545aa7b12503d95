// The lab's own panel: its keys, and what each has switched on.

#include <assert.h>

#include "client/ui/lab/panels/panels.h"
#include "common/base/memory.h"

typedef struct {
    const char *label;
    Action action;
    Action partner;  // a second key on the row; ACTION_FORWARD for none
} KeyRow;

static const KeyRow TIME_ROWS[] = {
    {"Pause", .action = ACTION_PAUSE},
    {"A tick back, on", ACTION_STEP_BACK, ACTION_STEP},
    {"A second back, on", ACTION_REWIND, ACTION_SKIP},
    {"Slower, faster", ACTION_SLOWER, ACTION_FASTER},
};

static const KeyRow SHOW_ROWS[] = {
    {"Contacts", .action = ACTION_CONTACTS},
    {"Bounds", .action = ACTION_BOUNDS},
    {"Islands and sleep", .action = ACTION_ISLANDS},
    {"Velocities", .action = ACTION_VELOCITIES},
    {"Sweeps", .action = ACTION_SWEEPS},
    {"Ghosts", .action = ACTION_GHOSTS},
    {"Joints", .action = ACTION_JOINTS},
    {"Bonds and their load", .action = ACTION_BONDS},
    {"Inspect, pin", ACTION_INSPECT, ACTION_PIN},
    {"Ledger", .action = ACTION_LEDGER},
    {"Network", .action = ACTION_NETWORK},
};

static const KeyRow WORLD_ROWS[] = {
    {NULL, ACTION_SPAWN, ACTION_SHAPE},
    {"Drag", .action = ACTION_DRAG},
    {"Delete", .action = ACTION_DELETE},
    {"Repeat, retake shot", ACTION_REPEAT_SHOT, ACTION_RETAKE_SHOT},
    {"Restart", .action = ACTION_RESTART},
    {"World settings, saving\u2026", .action = ACTION_EXPERIMENTS},
};

static_assert(COUNT_OF(TIME_ROWS) + COUNT_OF(SHOW_ROWS) + COUNT_OF(WORLD_ROWS) + 4 == LAB_KEY_ROWS,
              "the rows, three headings and the title");

static bool is_on(const ClientLab *lab, Action action) {
    const LabStatus *status = &lab->facts.status;
    if (action == ACTION_PAUSE) return status->is_paused;
    if (action == ACTION_SLOWER) return status->slowness > 1;
    if (action == ACTION_DRAG) return lab->is_dragging;
    return lab->shows & client_lab_bit_of(action);
}

static void draw_key(KeyCaptions keys, Canvas *canvas, Rect *row, Action action) {
    const char *key = action_caption(keys, action);
    theme_keycap(canvas, row, ALIGN_RIGHT, key ? key : "No key");
    rect_cut_right(row, 3);
}

static void draw_row(const ClientLab *lab, KeyCaptions keys, Canvas *canvas, Rect row,
                     const KeyRow *entry) {
    static const char *const spawns[PROP_KIND_COUNT] = {"Spawn box, next", "Spawn sphere, next",
                                                        "Spawn capsule, next"};
    bool is_lit = is_on(lab, entry->action);
    if (is_lit)
        canvas_fill(canvas, rect_inset(row, -6, 0.5f), 5, colour_with_opacity(COLOUR_ACCENT, 44));
    if (entry->partner != ACTION_FORWARD) draw_key(keys, canvas, &row, entry->partner);
    draw_key(keys, canvas, &row, entry->action);
    canvas_text(canvas, row,
                is_lit ? style_bold(TEXT_SMALL, COLOUR_ACCENT)
                       : style_plain(TEXT_SMALL, COLOUR_TEXT),
                entry->label ? entry->label : spawns[lab->shape]);
}

typedef struct {
    const char *heading, *refusal;
    const KeyRow *rows;
    size_t count;
} KeyGroup;

static void draw_group(const ClientLab *lab, KeyCaptions keys, Canvas *canvas, Rect *area,
                       float height, const KeyGroup *group) {
    Rect head = rect_cut_top(area, height);
    rect_cut_top(&head, 3);
    rect_cut_left(&head,
                  canvas_text(canvas, head, style_bold(11, COLOUR_FAINT), group->heading) + 6);
    if (group->refusal)
        canvas_text(canvas, head, style_right(style_plain(11, COLOUR_ACCENT)), group->refusal);
    else
        canvas_fill(canvas, (Rect){head.x, head.y + head.height / 2, head.width, 1}, 0,
                    COLOUR_LINE);
    canvas->opacity = group->refusal ? 0.4f : 1;
    for (size_t i = 0; i < group->count; i++) {
        if (group->rows[i].action == ACTION_EXPERIMENTS && !client_lab_save_refusal(lab))
            canvas->opacity = 1;  // the last row, whose page can save in any mode
        draw_row(lab, keys, canvas, rect_cut_top(area, height), &group->rows[i]);
    }
    canvas->opacity = 1;
}

void lab_draw_keys(const ClientLab *lab, KeyCaptions keys, Canvas *canvas, Rect rect) {
    bool is_folded = rect.height <= LAB_STRIP;
    canvas_fill(canvas, rect, GLASS_RADIUS, LAB_GLASS);
    rect = rect_inset(rect, LAB_INSET, is_folded ? 0 : GAP);
    float height = is_folded ? rect.height : rect.height / LAB_KEY_ROWS;
    Rect title = rect_cut_top(&rect, height);
    lab_draw_hint(keys, canvas, &title, ALIGN_RIGHT, ACTION_LAB, "Close");
    canvas_text(canvas, title, STRONG_STYLE, "Lab");
    if (is_folded) return;

    const KeyGroup groups[] = {
        {"TIME", client_lab_time_refusal(lab), TIME_ROWS, COUNT_OF(TIME_ROWS)},
        {"SHOW", NULL, SHOW_ROWS, COUNT_OF(SHOW_ROWS)},
        {"CHANGE", client_lab_world_refusal(lab), WORLD_ROWS, COUNT_OF(WORLD_ROWS)},
    };
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        draw_group(lab, keys, canvas, &rect, height, &groups[i]);
}
