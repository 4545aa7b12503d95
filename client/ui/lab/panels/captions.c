// What explains the picture: the solver's shortfalls, the overlays' legend, and a lesson's caption.

#include <stdio.h>
#include <string.h>

#include "client/ui/lab/overlays.h"
#include "client/ui/lab/panels/panels.h"
#include "client/ui/lab/quantity.h"
#include "common/protocol/readings_page.h"

// ---- The legend ----

#define LEGEND_LINE 17.0f

/// Words that flow from line to line. It is run once to measure, and again to draw.
typedef struct {
    Canvas *canvas;
    bool draws;
    Rect room;
    float x, y, widest;  // from the room's corner
} Flow;

static void new_line(Flow *flow) {
    flow->x = 0;
    flow->y += LEGEND_LINE;
}

static void add(Flow *flow, const Colour *swatches, int count, TextStyle style, const char *text) {
    float width = 13 * (float)count + canvas_text_width(flow->canvas, style, text);
    if (flow->x > 0 && flow->x + width > flow->room.width) new_line(flow);
    width = float_min(width, flow->room.width);
    Rect place = {flow->room.x + flow->x, flow->room.y + flow->y, width, LEGEND_LINE};
    for (int i = 0; flow->draws && i < count; i++)
        lab_draw_swatch(flow->canvas, &place, swatches[i]);
    if (flow->draws) canvas_text(flow->canvas, place, style, text);
    flow->widest = float_max(flow->widest, flow->x + width);
    flow->x += width + 10;
}

static void add_title(Flow *flow, const char *title) {
    if (flow->x > 0) new_line(flow);
    add(flow, NULL, 0, LAB_STRONG_STYLE, title);
}

static void add_meaning(Flow *flow, Colour colour, const char *text) {
    add(flow, &colour, 1, LAB_LABEL_STYLE, text);
}

static void add_scale(Flow *flow, Colour colour, const char *noun, float per_metre,
                      const char *unit) {
    char text[64];
    snprintf(text, sizeof text, "%s1 m = %g %s", noun, (double)per_metre, unit);
    add_meaning(flow, colour, text);
}

static void add_overlays(Flow *flow, uint32_t shown, float impulse_scale) {
    if (shown & SHOW_CONTACTS) {
        add_title(flow, "Contacts");
        add_scale(flow, COLOUR_PUSHING, "impulse, ", impulse_scale, "N s");
        add_meaning(flow, COLOUR_NEAR, "no push");
        add_meaning(flow, COLOUR_TOO_DEEP, "over 1 cm deep");
    }
    if (shown & SHOW_BOUNDS) {
        add_title(flow, "Bounds");
        add_meaning(flow, COLOUR_BOUNDS, "of the broad phase");
    }
    if (shown & SHOW_ISLANDS) {
        const Colour some[] = {overlays_island_colour(0), overlays_island_colour(1),
                               overlays_island_colour(2)};
        add_title(flow, "Islands");
        add(flow, some, 3, LAB_LABEL_STYLE, "solved together");
        add_meaning(flow, COLOUR_ASLEEP, "asleep");
        add_meaning(flow, COLOUR_UNMARKED, "fixed, driven or left out");
    }
    if (shown & SHOW_VELOCITIES) {
        add_title(flow, "Velocities");
        add_scale(flow, COLOUR_VELOCITY, "", SPEED_PER_METRE, "m/s");
        add_scale(flow, COLOUR_SPIN, "spin, ", SPIN_PER_METRE, "rad/s");
    }
    if (shown & SHOW_SWEEPS) {
        add_title(flow, "Sweeps");
        add_meaning(flow, COLOUR_SWEEP, "a fast body's last step");
        add_meaning(flow, COLOUR_TOO_DEEP, "cut short");
    }
    if (shown & SHOW_GHOSTS) {
        add_title(flow, "Ghosts");
        add_meaning(flow, COLOUR_GHOST, "the last pose received");
    }
}

static void add_ramp(Flow *flow, Colour (*colour_at)(float), const char *text) {
    const Colour stops[] = {colour_at(0), colour_at(0.5f), colour_at(1)};
    add(flow, stops, 3, LAB_LABEL_STYLE, text);
}

static void add_joints(Flow *flow, JointScale scale) {
    char text[128];
    add_title(flow, "Joints");
    add_ramp(flow, joint_strength_colour, "0 to 100% of its strength");
    snprintf(text, sizeof text, "unbreakable, 0 to %s",
             quantity_with_prefix(scale.force, "N").text);
    add_ramp(flow, joint_force_colour, text);
    add_meaning(flow, COLOUR_JOINT_ERROR, "out by over 1 cm or 1\u00b0");
    snprintf(text, sizeof text, "worst error %s, %s", quantity_with_prefix(scale.error, "m").text,
             quantity_in_degrees(scale.angle_error).text);
    add(flow, NULL, 0, LAB_LABEL_STYLE, text);
}

static void add_bonds(Flow *flow, BondScale scale, bool tints) {
    char text[128];
    add_title(flow, "Bonds");
    add_ramp(flow, joint_strength_colour, "0 to 100% of its strength");
    add_meaning(flow, COLOUR_CRACK, "cracked");
    snprintf(text, sizeof text, "compression, 0 to %s",
             quantity_with_prefix(scale.pressure, "Pa").text);
    if (tints && scale.count > 0) add_ramp(flow, bond_pressure_colour, text);
    snprintf(text, sizeof text, "%u whole, the worst at %.0f%%; %u cracked",
             scale.count - scale.cracked_count, (double)(100 * scale.worst_share),
             scale.cracked_count);
    add(flow, NULL, 0, LAB_LABEL_STYLE, text);
}

static void add_shortfalls(Flow *flow, const Shortfalls *shortfalls) {
    if (shortfalls->ticks == 0) return;
    char text[96];
    snprintf(text, sizeof text, "Solver, last %s",
             shortfalls->ticks == TICKS_PER_SECOND
                 ? "second"
                 : quantity_plain((float)shortfalls->ticks / TICKS_PER_SECOND, "s").text);
    add_title(flow, text);
    if (shortfalls->count == 0)
        add(flow, NULL, 0, style_plain(LAB_TEXT, COLOUR_GOOD), "exact: no shortfalls");
    TextStyle style = style_plain(LAB_TEXT, COLOUR_ACCENT);
    for (uint32_t i = 0; i < shortfalls->listed_count; i++) {
        const Shortfall *item = &shortfalls->items[i];
        snprintf(text, sizeof text, "%s: %.0f", item->name.text, (double)item->rise);
        for (char *at = text; (at = strchr(at, '_'));) *at = ' ';
        add(flow, NULL, 0, style, text);
    }
    if (shortfalls->listed_count == shortfalls->count) return;
    snprintf(text, sizeof text, "kinds not listed: %u",
             shortfalls->count - shortfalls->listed_count);
    add(flow, NULL, 0, style, text);
}

static void run_legend(Flow *flow, const ClientLab *lab) {
    uint32_t shown = client_lab_shown(lab);
    OverlayTotals totals = lab->overlay_totals;
    if (lab->is_open) add_shortfalls(flow, &lab->shortfalls);
    add_overlays(flow, shown, totals.impulse_scale);
    if (shown & SHOW_JOINTS) add_joints(flow, totals.joints);
    if (shown & SHOW_BONDS) add_bonds(flow, totals.bonds, !(shown & SHOW_ISLANDS));
    if (!(shown & SURVEY_SHOWS) || totals.left_out == 0) return;
    char text[64];
    TextStyle style = style_plain(LAB_TEXT, COLOUR_ACCENT);
    new_line(flow);
    snprintf(text, sizeof text, "%u of %u marks left out:", totals.left_out,
             totals.left_out + totals.mark_count);
    add(flow, NULL, 0, style, text);
    flow->x -= 6;
    add(flow, NULL, 0, style, "out of view, or over the cap");
}

void lab_draw_legend(const ClientLab *lab, Canvas *canvas, Rect room) {
    Flow measured = {canvas, .room = rect_inset(room, LAB_INSET, 6)};
    run_legend(&measured, lab);
    if (measured.widest == 0) return;
    float width = measured.widest + 2 * LAB_INSET;
    float x = float_clamp((canvas->width - width) / 2, room.x, room.x + room.width - width);
    canvas_fill(canvas, (Rect){x, room.y, width, measured.y + LEGEND_LINE + 12}, GLASS_RADIUS,
                LAB_GLASS);
    Flow drawn = {canvas, true, .room = measured.room};
    drawn.room.x = x + LAB_INSET;
    run_legend(&drawn, lab);
}

// ---- A lesson's caption ----

#define CAPTION_INSET 16.0f
#define CAPTION_FOOT 26.0f

static TextStyle caption_style(const Canvas *canvas) {
    return style_plain(canvas->height < 600 ? TEXT_SMALL : TEXT_BODY, COLOUR_TEXT);
}

float lab_caption_height(const LessonPart *part, const Canvas *canvas, float width) {
    float text = canvas_paragraph_height(canvas, width - 2 * CAPTION_INSET, caption_style(canvas),
                                         part->caption);
    return float_min(text + CAPTION_FOOT + 20, 0.45f * canvas->height);
}

static void draw_lesson_keys(const ClientLab *lab, KeyCaptions keys, Canvas *canvas, Rect foot) {
    const LessonPart *part = &lab->facts.lesson;
    bool is_last = part->number == part->count, is_paused = lab->facts.status.is_paused;
    bool may_change_time = !client_lab_time_refusal(lab);
    const char *key = action_caption(keys, ACTION_PAUSE);
    if (is_paused && key) {
        char text[64];
        snprintf(text, sizeof text, "Press %s to go on", key);
        TextStyle style = style_centred(style_bold(LAB_TEXT, COLOUR_ON_ACCENT));
        Rect button = rect_cut_right(&foot, canvas_text_width(canvas, style, text) + 20);
        canvas_fill(canvas, rect_inset(button, 0, 2), CONTROL_RADIUS, COLOUR_ACCENT);
        canvas_text(canvas, button, style, text);
        rect_cut_right(&foot, 12);
    } else if (may_change_time) {
        lab_draw_hint(keys, canvas, &foot, ALIGN_RIGHT, ACTION_PAUSE, "Pause");
    }
    if (!may_change_time) return;
    if (!is_last || client_lab_world_refusal(lab)) {
        lab_draw_hint(keys, canvas, &foot, ALIGN_RIGHT, ACTION_STEP, "One tick");
        return;
    }
    lab_draw_hint(keys, canvas, &foot, ALIGN_RIGHT, ACTION_RESTART, "Start again");
    lab_draw_key(canvas, &foot, ALIGN_RIGHT, "Esc", "More lessons");
}

void lab_draw_caption(const ClientLab *lab, KeyCaptions keys, Canvas *canvas, Rect rect) {
    const LessonPart *part = &lab->facts.lesson;
    theme_panel(canvas, rect);
    rect = (Rect){rect.x + CAPTION_INSET, rect.y + 10, rect.width - 2 * CAPTION_INSET,
                  rect.height - 18};
    Rect foot = rect_cut_bottom(&rect, CAPTION_FOOT);
    canvas_paragraph(canvas, rect, caption_style(canvas), part->caption);
    rect_cut_left(&foot, canvas_print(canvas, foot, style_bold(LAB_TEXT, COLOUR_ACCENT),
                                      "Part %u of %u", part->number, part->count)
                             + GAP);
    draw_lesson_keys(lab, keys, canvas, foot);
}
