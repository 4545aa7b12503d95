// The lists of the players and of the keys.

#include "client/ui/hud.h"
#include "client/ui/standings.h"
#include "client/ui/theme.h"

#define HEAD_HEIGHT 56.0f

typedef struct {
    int rows, columns;
    float row_height, column_width;
} Grid;

/// With the largest rows that leave room for everyone.
static Grid grid_for(int count, float width, float height) {
    Grid grid = {0};
    for (int row_height = 30; row_height >= 16; row_height--) {
        int most_rows = (int)(height / (float)row_height);
        grid.columns = count > most_rows ? (count + most_rows - 1) / most_rows : 1;
        grid.rows = (count + grid.columns - 1) / grid.columns;
        grid.row_height = (float)row_height;
        grid.column_width = float_min(width / (float)grid.columns, grid.columns > 1 ? 290 : 400);
        if (grid.column_width >= 9.5f * grid.row_height) break;
    }
    return grid;
}

void sheet_draw_players(const UiModel *model, Canvas *canvas) {
    const ClientRoster *roster = model->roster;
    Standings standings = standings_of(roster);
    const float inset = 14, frame = 2 * (GAP + inset);
    Grid grid =
        grid_for(standings.count, canvas->width - frame, canvas->height - frame - HEAD_HEIGHT);
    Rect area = canvas_middle(canvas, (float)grid.columns * grid.column_width + 2 * inset,
                              (float)grid.rows * grid.row_height + HEAD_HEIGHT + 2 * inset);
    theme_panel(canvas, area);
    area = rect_inset(area, inset, inset);

    Rect head = rect_inset(rect_cut_top(&area, HEAD_HEIGHT), GAP, 0);
    Rect top = rect_cut_top(&head, 28);
    TextStyle heading = style_bold(TEXT_HEADING, COLOUR_TEXT);
    canvas_print(canvas, top, heading, "%d player%s", standings.count,
                 standings.count == 1 ? "" : "s");
    int left = round_seconds_left(model);
    if (roster->round.phase == PHASE_PLAYING && roster->round.phase_ends_at)
        canvas_print(canvas, top, style_right(heading), "%d:%02d", left / 60, left % 60);
    Rect line = rect_cut_top(&head, 20);
    TextStyle note = style_plain(TEXT_SMALL, COLOUR_DIM);
    if (grid.columns == 1)
        rect_cut_right(&line, canvas_text(canvas, line, style_right(note), "Score") + GAP);
    canvas_print(canvas, line, note, "%s  \u00b7  %s", mode_title(roster->round.mode),
                 roster->scene_name.text);

    for (int i = 0; i < standings.count; i++) {
        int column = i / grid.rows, place = i % grid.rows;
        Rect row = {area.x + (float)column * grid.column_width,
                    area.y + (float)place * grid.row_height, grid.column_width, grid.row_height};
        row = rect_inset(row, 2, 0);
        if (grid.columns == 1 && place % 2 == 0)
            canvas_fill(canvas, row, 5, colour_with_opacity(COLOUR_CONTROL, 9));
        standing_draw(canvas, row, model, standings.rows[i]);
    }
}

static void draw_action(const UiModel *model, Canvas *canvas, Rect row, Action action) {
    for (int slot = KEYS_PER_ACTION - 1; slot >= 0; slot--) {
        Key key = model->settings->keys.of[action][slot];
        if (key == KEY_NONE) continue;
        theme_keycap(canvas, &row, ALIGN_RIGHT, key_caption(model, key));
        rect_cut_right(&row, 4);
    }
    canvas_text(canvas, row, style_plain(TEXT_SMALL, COLOUR_DIM), action_label(action));
}

// The lab lists its own keys.
void sheet_draw_keys(const UiModel *model, Canvas *canvas) {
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

    const char *desc = model->settings->mouse == MOUSE_DRAGGED ? "Drag" : "Mouse";
    for (int i = 0; i < COUNT; i++) {
        int column = i / rows, place = i % rows;
        Rect row = {area.x + (float)column * column_width, area.y + (float)place * row_height,
                    column_width - 28, row_height};
        if (i > 0 && i < COUNT - 1) {
            draw_action(model, canvas, row, (Action)(i - 1));
            continue;
        }
        theme_keycap(canvas, &row, ALIGN_RIGHT, i == 0 ? desc : "Esc");
        canvas_text(canvas, row, style_plain(TEXT_SMALL, COLOUR_DIM),
                    i == 0 ? "Look around" : "Menu");
    }
}
