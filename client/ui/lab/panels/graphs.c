// The ledger and the network, plotted over ten seconds. Every graph rises from zero.

#include <stdio.h>

#include "client/ui/lab/panels/panels.h"
#include "client/ui/lab/quantity.h"

#define COLOUR_KINETIC COLOUR_ACCENT
#define COLOUR_POTENTIAL ((Colour){110, 190, 255, 255})
#define COLOUR_SPRINGS ((Colour){150, 230, 110, 255})
#define COLOUR_CURVE ((Colour){132, 222, 214, 255})
#define COLOUR_ALARM ((Colour){226, 44, 40, 255})

#define STACKED_ROW 42.0f  // a row this high has its words over its graph, and not beside it
#define SCALE_WIDTH 50.0f  // at the left of a graph, where no curve goes

static float x_of(Rect plot, int point, int count) {
    return plot.x + 2 + (plot.width - 4) * (float)point / (float)(count - 1);
}

static float y_of(Rect plot, float value, float top) {
    return plot.y + plot.height - 2 - (plot.height - 4) * float_clamp(value / top, 0, 1);
}

static bool is_known(const Curve *curve, int point) {
    return point >= 0 && point < curve->count && !isnan(curve->points[point]);
}

/// Only neighbours are joined, so what was not measured stays a gap.
static void draw_curve(Canvas *canvas, Rect plot, const Curve *curve, float top, Colour colour) {
    float last_x = NAN, last_y = NAN;
    for (int i = 0; i < curve->count; i++) {
        if (!is_known(curve, i)) continue;
        float x = x_of(plot, i, curve->count), y = y_of(plot, curve->points[i], top);
        if (is_known(curve, i - 1))
            canvas_line(canvas, last_x, last_y, x, y, 1.5f, colour);
        else if (!is_known(curve, i + 1))
            canvas_disc(canvas, x, y, 1.5f, colour);
        last_x = x;
        last_y = y;
    }
    if (!isnan(last_x)) canvas_disc(canvas, last_x, last_y, 2.2f, colour);
}

/// Room over the highest point, and at least `least`, so that noise does not fill the graph.
static float top_for(float most, float least) {
    return quantity_round_up(float_max(1.05f * most, least));
}

/// Writes the figure of the graph's top beside it, and returns the place of its curves.
static Rect draw_well(Canvas *canvas, Rect plot, const char *top, const bool *has_shot) {
    Rect scale = rect_cut_left(&plot, SCALE_WIDTH);
    if (top)
        canvas_text(canvas, (Rect){scale.x - 4, scale.y, scale.width, 12},
                    style_right(style_plain(10, COLOUR_FAINT)), top);
    canvas_fill(canvas, plot, 4, COLOUR_WELL);
    for (int i = 0; has_shot && i < CURVE_POINTS; i++)
        if (has_shot[i])
            canvas_fill(canvas, (Rect){x_of(plot, i, CURVE_POINTS), plot.y, 1, plot.height}, 0,
                        colour_with_opacity(COLOUR_TEXT, 60));
    return plot;
}

/// A graph of two curves names the second too, and gives each name its colour.
static void draw_names(Canvas *canvas, Rect line, float size, const char *first,
                       const char *second) {
    TextStyle style = style_plain(size, second ? COLOUR_CURVE : COLOUR_DIM);
    rect_cut_left(&line, canvas_print(canvas, line, style, "%s%s", first, second ? "," : "") + 4);
    if (second) canvas_text(canvas, line, style_plain(size, COLOUR_ACCENT), second);
}

/// Writes a row's words, and returns the place of its graph.
static Rect draw_words(Canvas *canvas, Rect row, const char *first, const char *second,
                       const char *value) {
    if (row.height >= STACKED_ROW) {
        rect_cut_top(&row, 2);
        Rect line = rect_cut_top(&row, 17);
        rect_cut_right(&line, canvas_text(canvas, line, style_right(LAB_STRONG_STYLE), value));
        draw_names(canvas, line, LAB_TEXT, first, second);
        return rect_cut_top(&row, row.height - 2);
    }
    Rect words = rect_cut_left(&row, 142);
    words = rect_inset(words, 0, float_max(words.height - 28, 0) / 2);
    draw_names(canvas, rect_cut_top(&words, words.height / 2), 11, first, second);
    canvas_text(canvas, words, LAB_STRONG_STYLE, value);
    return rect_inset(row, 0, 2);
}

/// Draws the glass and the title, and cuts off the title's line, whose rest it returns.
static Rect begin_panel(Canvas *canvas, Rect *area, const char *title) {
    canvas_fill(canvas, *area, GLASS_RADIUS, LAB_GLASS);
    *area = rect_inset(*area, LAB_INSET, GAP);
    Rect head = rect_cut_top(area, GRAPHS_FRAME - 2 * GAP);
    rect_cut_bottom(&head, 2);
    rect_cut_left(&head, canvas_text(canvas, head, STRONG_STYLE, title) + GAP);
    return head;
}

// ---- The ledger ----

static void draw_verdict(const LedgerCurves *ledger, Canvas *canvas, Rect head) {
    if (ledger->unexplained <= 0) {
        TextStyle style = style_plain(LAB_TEXT, ledger->is_empty ? COLOUR_DIM : COLOUR_GOOD);
        canvas_text(canvas, head, style_right(style),
                    ledger->is_empty ? "No steps yet" : "No unexplained energy");
        return;
    }
    char text[64];
    snprintf(text, sizeof text, "%s unexplained",
             quantity_with_prefix(ledger->unexplained, "J").text);
    TextStyle style = style_centred(LAB_STRONG_STYLE);
    Rect badge = rect_cut_right(&head, canvas_text_width(canvas, style, text) + 2 * GAP);
    canvas_fill(canvas, badge, CONTROL_RADIUS, COLOUR_ALARM);
    canvas_text(canvas, badge, style, text);
}

static void draw_energy(const LedgerCurves *ledger, Canvas *canvas, Rect area) {
    const Curve *curves[] = {&ledger->kinetic, &ledger->potential, &ledger->springs,
                             &ledger->total};
    const char *labels[] = {"Kinetic", "Potential", "Springs", "Total"};
    const Colour colours[] = {COLOUR_KINETIC, COLOUR_POTENTIAL, COLOUR_SPRINGS, COLOUR_TEXT};
    Rect words = rect_cut_top(&area, 33), plot = rect_cut_top(&area, area.height - 3);
    bool has_springs = ledger->springs.most > 0;
    float width = words.width / (has_springs ? 4.0f : 3.0f), top = top_for(ledger->total.most, 1);
    plot = draw_well(canvas, plot, quantity_with_prefix(top, "J").text, ledger->has_shot);
    for (int i = 0; i < CURVE_POINTS; i++) {
        float x = x_of(plot, i, CURVE_POINTS);
        if (ledger->is_unexplained[i])
            canvas_fill(canvas, (Rect){x - 2, plot.y, 4, plot.height}, 0, COLOUR_ALARM);
        if (ledger->has_shot[i]) canvas_disc(canvas, x + 0.5f, plot.y, 2.5f, COLOUR_DIM);
    }
    for (int i = 3; i >= 0; i--) {
        if (curves[i] == &ledger->springs && !has_springs) continue;
        Rect cell = rect_cut_right(&words, width), line = rect_cut_top(&cell, 15);
        lab_draw_swatch(canvas, &line, colours[i]);
        canvas_text(canvas, line, style_plain(11, COLOUR_DIM), labels[i]);
        canvas_text(canvas, rect_cut_top(&cell, 15), LAB_STRONG_STYLE,
                    quantity_with_prefix(curves[i]->latest, "J").text);
        draw_curve(canvas, plot, curves[i], top, colours[i]);
    }
}

void lab_draw_ledger(const LedgerCurves *ledger, Canvas *canvas, Rect rect) {
    const struct {
        const char *label, *unit;
        const Curve *curve;
        float least_top;
        Quantity (*spell)(float, const char *);
    } rows[] = {
        {"Motors and lifts", "W", &ledger->power, 1, quantity_with_prefix},
        {"Momentum", "kg m/s", &ledger->momentum, 1, quantity_plain},
        {"Angular momentum", "kg m\u00b2/s", &ledger->angular_momentum, 1, quantity_plain},
        {"Deepest overlap", "m", &ledger->overlap, 0.005f, quantity_with_prefix},
        {"Step time", "s", &ledger->step_time, 0.001f, quantity_with_prefix},
    };
    Rect area = rect;
    draw_verdict(ledger, canvas, begin_panel(canvas, &area, "Ledger"));
    if (ledger->unexplained > 0) canvas_outline(canvas, rect, GLASS_RADIUS, 2, COLOUR_ALARM);
    bool is_untimed = isnan(ledger->step_time.latest);  // as in a film
    float height = area.height / (float)(LEDGER_ROWS + ledger->has_power - is_untimed);
    draw_energy(ledger, canvas, rect_cut_top(&area, 3 * height));
    for (size_t i = ledger->has_power ? 0 : 1; i < sizeof rows / sizeof *rows - is_untimed; i++) {
        const Curve *curve = rows[i].curve;
        float top = top_for(curve->most, rows[i].least_top);
        Rect plot = draw_words(canvas, rect_cut_top(&area, height), rows[i].label, NULL,
                               rows[i].spell(curve->latest, rows[i].unit).text);
        const char *unit = rows[i].spell == quantity_plain ? "" : rows[i].unit;  // if it is short
        plot = draw_well(canvas, plot, quantity_with_prefix(top, unit).text, ledger->has_shot);
        draw_curve(canvas, plot, curve, top, COLOUR_CURVE);
    }
}

// ---- The network ----

static void draw_bandwidth(const NetworkCurves *network, Canvas *canvas, Rect row) {
    char text[64];
    snprintf(text, sizeof text, "%.0f and %.0f kbit/s", (double)network->down.latest / 1000,
             (double)network->up.latest / 1000);
    Rect plot = draw_words(canvas, row, "Down", "up", text);
    float top =
        1.15f * float_max(float_max(network->down.most, network->cap), 1000 * UPLINK_KBIT_S);
    plot = draw_well(canvas, plot, NULL, NULL);
    if (network->cap > 0) {
        float y = y_of(plot, network->cap, top);
        canvas_fill(canvas, (Rect){plot.x, y, plot.width, 1}, 0,
                    colour_with_opacity(COLOUR_BAD, 170));
        canvas_print(canvas, (Rect){plot.x - SCALE_WIDTH - 4, y - 6, SCALE_WIDTH, 12},
                     style_right(style_plain(10, COLOUR_BAD)), "cap %.0f",
                     (double)network->cap / 1000);
    }
    draw_curve(canvas, plot, &network->up, top, COLOUR_ACCENT);
    draw_curve(canvas, plot, &network->down, top, COLOUR_CURVE);
}

void lab_draw_network(const NetworkCurves *network, Canvas *canvas, Rect rect) {
    Rect head = begin_panel(canvas, &rect, "Network");
    canvas_text(canvas, head, style_right(LAB_LABEL_STYLE), "The last 10 s");
    float height = rect.height / NETWORK_ROWS;
    draw_bandwidth(network, canvas, rect_cut_top(&rect, height));

    char text[64];
    snprintf(text, sizeof text, "%.1f%%", (double)(100 * network->loss.latest));
    Rect plot = draw_words(canvas, rect_cut_top(&rect, height), "Loss", NULL, text);
    float top = top_for(network->loss.most, 0.05f);
    snprintf(text, sizeof text, "%.0f%%", (double)(100 * top));
    plot = draw_well(canvas, plot, text, NULL);
    draw_curve(canvas, plot, &network->loss, top, COLOUR_CURVE);

    snprintf(text, sizeof text, "%.0f and %.0f ms", (double)(1000 * network->round_trip.latest),
             (double)(1000 * network->view_delay.latest));
    plot = draw_words(canvas, rect, "Round trip", "view delay", text);
    top = top_for(float_max(network->round_trip.most, network->view_delay.most), 0.05f);
    plot = draw_well(canvas, plot, quantity_with_prefix(top, "s").text, NULL);
    draw_curve(canvas, plot, &network->view_delay, top, COLOUR_ACCENT);
    draw_curve(canvas, plot, &network->round_trip, top, COLOUR_CURVE);
}
