#include "client/ui/lab/panels/layout.h"

#include "client/ui/lab/panels/panels.h"

#define KEYS_WIDTH 224.0f
#define COLUMN_WIDTH 320.0f
#define EXPERIMENTS_WIDTH 348.0f
#define EXPERIMENTS_HEIGHT 374.0f
#define UNDER_STRIP (MARGIN + LAB_STRIP + GAP)
#define SIGNAL_ROOM 172.0f  // for what the HUD has in the top right corner
#define TALL 600.0f         // a canvas that has room for both a caption and the shot bar
#define ROOMY_ROW 34.0f
#define LARGEST_ROW 58.0f

static float right_of(Rect rect) {
    return rect.height > 0 ? rect.x + rect.width + GAP : MARGIN;
}

/// As near to the middle of the canvas as the room from `left` to `right` lets it be.
static Rect strip_between(const Canvas *canvas, float left, float right, float width) {
    width = float_min(width, right - left);
    return (Rect){float_clamp((canvas->width - width) / 2, left, right - width), .width = width};
}

/// How far down a panel from `left` to `right` may reach.
static float floor_under(const LabLayout *layout, const Canvas *canvas, float left, float right) {
    Rect shot_bar = layout->hides_shot_bar ? (Rect){0} : layout->shot_bar;
    const Rect below[] = {layout->caption, layout->timeline, shot_bar, layout->hints};
    float floor = canvas->height - MARGIN;
    for (size_t i = 0; i < sizeof below / sizeof *below; i++) {
        Rect rect = below[i];
        if (rect.height > 0 && rect.y > UNDER_STRIP && rect.x < right && left < rect.x + rect.width)
            floor = float_min(floor, rect.y - GAP);
    }
    return floor;
}

static void place_left_panel(LabLayout *layout, const ClientLab *lab, const Canvas *canvas,
                             bool has_pointer) {
    if (has_pointer && !lab->facts.status.is_recording)
        layout->experiments = (Rect){MARGIN, MARGIN, EXPERIMENTS_WIDTH, EXPERIMENTS_HEIGHT};
    else if (lab->is_open)
        layout->keys = (Rect){MARGIN, MARGIN, KEYS_WIDTH,
                              float_min(22 * LAB_KEY_ROWS + 16, canvas->height - 2 * MARGIN)};
}

static void place_strips(LabLayout *layout, const ClientLab *lab, const Canvas *canvas) {
    float left = float_max(right_of(layout->keys), right_of(layout->experiments));
    float bottom = canvas->height - MARGIN, right = layout->hints.x - GAP;
    if (lab->facts.status.is_recording) {
        layout->timeline = strip_between(canvas, left, right, 720);
        layout->timeline.height = layout->shot_bar.height;
        layout->timeline.y = bottom - layout->shot_bar.height;
    } else if (lab->facts.mode == MODE_SANDBOX) {
        layout->timeline = strip_between(canvas, left, canvas->width - MARGIN - SIGNAL_ROOM, 520);
        layout->timeline.y = MARGIN;
        layout->timeline.height = LAB_STRIP;
    }
    layout->hides_score = layout->timeline.height > 0;
    bool is_lesson = lab->facts.lesson.count > 0, is_recording = lab->facts.status.is_recording;
    layout->hides_shot_bar = is_recording || (is_lesson && canvas->height < TALL);
    if (!is_lesson) return;
    if (is_recording || !layout->hides_shot_bar) bottom -= layout->shot_bar.height + GAP;
    layout->caption = strip_between(canvas, left, right, canvas->height < TALL ? 660 : 608);
    layout->caption.height = lab_caption_height(&lab->facts.lesson, canvas, layout->caption.width);
    layout->caption.y = bottom - layout->caption.height;
}

static float graph_row_height(uint32_t shown, float room) {
    float has_ledger = shown & SHOW_LEDGER ? 1.0f : 0.0f,
          has_network = shown & SHOW_NETWORK ? 1.0f : 0.0f;
    room -= (has_ledger + has_network) * (GRAPHS_FRAME + GAP) - GAP;
    return float_clamp(room / (has_ledger * LEDGER_ROWS + has_network * NETWORK_ROWS), 18,
                       LARGEST_ROW);
}

static Rect inspector_at(const LabLayout *layout, const Canvas *canvas, float x, float most_lines) {
    float room = floor_under(layout, canvas, x, x + COLUMN_WIDTH) - UNDER_STRIP;
    float lines = float_clamp(floorf((room - INSPECTOR_HEIGHT) / INSPECTOR_LINE), 0, most_lines);
    return (Rect){x, UNDER_STRIP, COLUMN_WIDTH, INSPECTOR_HEIGHT + lines * INSPECTOR_LINE};
}

// It leaves the right to the graphs if the left is free, or if they would be cramped. The list of
// keys folds up for it when the two would reach the crosshair.
static void place_inspector(LabLayout *layout, uint32_t shown, const Canvas *canvas, Rect *column) {
    Rect right = inspector_at(layout, canvas, column->x, 4);
    bool has_left_panel = layout->keys.height > 0 || layout->experiments.height > 0;
    if (!(shown & (SHOW_LEDGER | SHOW_NETWORK))) {
        layout->inspector = inspector_at(layout, canvas, column->x, MAX_INSPECTOR_LINES);
    } else if (has_left_panel
               && graph_row_height(shown, column->height - right.height - GAP) >= ROOMY_ROW) {
        layout->inspector = right;
        rect_cut_top(column, right.height + GAP);
    } else if (layout->experiments.height == 0) {
        float x = right_of(layout->keys);
        if (x + COLUMN_WIDTH > canvas->width / 2 - 2 * MARGIN) {
            layout->keys.height = float_min(layout->keys.height, LAB_STRIP);
            x = MARGIN;
        }
        layout->inspector = inspector_at(layout, canvas, x, MAX_INSPECTOR_LINES);
    }
}

static void place_columns(LabLayout *layout, uint32_t shown, const Canvas *canvas) {
    Rect column = {canvas->width - MARGIN - COLUMN_WIDTH, UNDER_STRIP, .width = COLUMN_WIDTH};
    column.height = floor_under(layout, canvas, column.x, canvas->width) - UNDER_STRIP;
    if (shown & SHOW_INSPECTION) place_inspector(layout, shown, canvas, &column);
    if (shown & SHOW_LEDGER) {
        float row = graph_row_height(shown, column.height);
        layout->ledger = rect_cut_top(&column, GRAPHS_FRAME + LEDGER_ROWS * row);
        rect_cut_top(&column, GAP);
    }
    if (shown & SHOW_NETWORK) {
        float row = graph_row_height(SHOW_NETWORK, column.height);
        layout->network = rect_cut_top(&column, GRAPHS_FRAME + NETWORK_ROWS * row);
    }

    float left = float_max(right_of(layout->keys), right_of(layout->experiments));
    if (layout->inspector.x < column.x) left = float_max(left, right_of(layout->inspector));
    bool has_column = shown & (SHOW_INSPECTION | SHOW_LEDGER | SHOW_NETWORK);
    float right = has_column ? column.x - GAP : canvas->width - MARGIN;
    layout->legend = strip_between(canvas, left, right, 520);
    layout->legend.y = layout->hides_score ? UNDER_STRIP : 96;
    layout->legend.height = canvas->height / 2;
}

LabLayout lab_layout(const ClientLab *lab, const Canvas *canvas, Rect shot_bar, Rect hints,
                     bool has_pointer) {
    LabLayout layout = {
        .shot_bar = shot_bar, .hints = hints, .chat_left = MARGIN, .chat_floor = shot_bar.y - GAP};
    if (!lab || !client_lab_is_in_use(lab)) return layout;
    place_left_panel(&layout, lab, canvas, has_pointer);
    place_strips(&layout, lab, canvas);
    place_columns(&layout, client_lab_shown(lab), canvas);
    if (layout.keys.height > LAB_STRIP || layout.experiments.height > 0)
        layout.chat_left = float_max(right_of(layout.keys), right_of(layout.experiments));
    if (layout.caption.height > 0) layout.chat_floor = layout.caption.y - GAP;
    return layout;
}

void lab_draw(const LabLayout *layout, const ClientLab *lab, KeyCaptions keys, Canvas *canvas) {
    if (!client_lab_is_in_use(lab)) {
        lab_draw_time_sign(&lab->facts.status, canvas);
        return;
    }
    lab_draw_legend(lab, canvas, layout->legend);
    if (layout->keys.height > 0) lab_draw_keys(lab, keys, canvas, layout->keys);
    if (layout->timeline.height > 0)
        lab_draw_timeline(&lab->facts.status, lab->has_time ? &lab->time : NULL, keys, canvas,
                          layout->timeline);
    if (layout->inspector.height > 0)
        lab_draw_inspector(lab->has_inspection ? &lab->inspection : NULL,
                           lab->inspected_shape.shape, lab->is_pinned, keys, canvas,
                           layout->inspector);
    if (layout->ledger.height > 0) lab_draw_ledger(&lab->ledger, canvas, layout->ledger);
    if (layout->network.height > 0) lab_draw_network(&lab->network, canvas, layout->network);
    if (layout->caption.height > 0) lab_draw_caption(lab, keys, canvas, layout->caption);
    if (lab->notice)
        theme_banner(canvas, canvas->width / 2, canvas->height / 2 + 36,
                     style_bold(TEXT_SMALL, COLOUR_ACCENT), lab->notice);
}
