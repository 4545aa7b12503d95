#include "client/ui/hud/scores.h"

#include <math.h>
#include <stdio.h>

#define FIGURE_WIDTH 88.0f
#define HURRY_SECONDS 10
#define LEADER_HEIGHT 24.0f

enum { LEADERS = 4, PODIUM = 5 };

// ---- The players in the order of their scores ----

typedef struct {
    uint32_t player, score;
    int rank;  // from 1; equal scores share one
} StandingsRow;

typedef struct {
    StandingsRow rows[MAX_PLAYERS];
    int count;
} Standings;

static int compare(const void *left, const void *right) {
    const StandingsRow *a = left, *b = right;
    if (a->score != b->score) return a->score > b->score ? -1 : 1;
    return (int)a->player - (int)b->player;
}

static Standings standings_of(const ClientRoster *roster) {
    Standings standings = {0};
    StandingsRow *rows = standings.rows;
    for (uint32_t player = 0; player < MAX_PLAYERS; player++)
        if (roster->players[player].name.text[0])
            rows[standings.count++] = (StandingsRow){player, roster->players[player].score, 0};
    qsort(rows, (size_t)standings.count, sizeof *rows, compare);
    for (int i = 0; i < standings.count; i++)
        rows[i].rank = i > 0 && rows[i].score == rows[i - 1].score ? rows[i - 1].rank : i + 1;
    return standings;
}

/// The player's row, or -1.
static int standings_find(const Standings *standings, uint32_t player) {
    for (int i = 0; i < standings->count; i++)
        if (standings->rows[i].player == player) return i;
    return -1;
}

/// Keeps `count` rows: the leaders, and `player` wherever they stand.
static void standings_keep_leaders(Standings *standings, int count, uint32_t player) {
    if (standings->count <= count) return;
    int own = standings_find(standings, player);
    if (own >= count) standings->rows[count - 1] = standings->rows[own];
    standings->count = count;
}

/// Its text grows with the row's height.
static void standing_draw(Canvas *canvas, Rect row, const UiModel *model, StandingsRow standing) {
    const RosterPlayer *member = &model->roster->players[standing.player];
    bool is_own = standing.player == model->player;
    float size = float_min(TEXT_BODY, 0.68f * row.height);
    TextStyle style = is_own ? style_bold(size, COLOUR_ACCENT) : style_plain(size, COLOUR_TEXT);
    TextStyle aside = style_right(style_plain(size - 2, is_own ? COLOUR_ACCENT : COLOUR_DIM));
    if (is_own) canvas_fill(canvas, row, 5, colour_with_opacity(COLOUR_ACCENT, 40));

    row = rect_inset(row, size / 3, 0);
    canvas_print(canvas, rect_cut_left(&row, (standing.rank < 100 ? 1.4f : 1.9f) * size), aside,
                 "%d", standing.rank);
    Rect dot = rect_cut_left(&row, 1.4f * size);
    canvas_disc(canvas, dot.x + dot.width / 2, dot.y + dot.height / 2, 0.27f * size,
                theme_player_colour(standing.player));
    float used = canvas_print(canvas, row, style_right(style), "%u", standing.score);
    rect_cut_right(&row, used + size / 2);
    if (member->is_admin && row.width > 10 * size)
        rect_cut_right(&row,
                       canvas_text(canvas, rect_inset(row, GAP, 0), aside, "admin") + 2 * GAP);
    canvas_text(canvas, row, style, member->name.text);
}

// ---- Figures ----

/// A number over its caption.
typedef struct {
    const char *caption;
    Colour colour;
    char text[32];
} Figure;

static Figure figure_of(const char *caption, uint32_t number) {
    Figure figure = {.caption = caption, .colour = COLOUR_TEXT};
    snprintf(figure.text, sizeof figure.text, "%u", number);
    return figure;
}

static void draw_figures(Canvas *canvas, Rect rect, const Figure *figures, int count) {
    float width = rect.width / (float)count;
    for (int i = 0; i < count; i++) {
        Rect cell = rect_cut_left(&rect, width);
        if (i > 0) canvas_fill(canvas, (Rect){cell.x, cell.y + 12, 1, 30}, 0, COLOUR_LINE);
        canvas_text(canvas, (Rect){cell.x, cell.y + 8, width, 24},
                    style_centred(style_bold(TEXT_HEADING, figures[i].colour)), figures[i].text);
        canvas_text(canvas, (Rect){cell.x, cell.y + 31, width, 16},
                    style_centred(style_plain(12, COLOUR_DIM)), figures[i].caption);
    }
}

/// Of the present phase, rounded up; at most 99:59.
static int round_seconds_left(const UiModel *model) {
    double ticks = (double)model->roster->round.phase_ends_at - model->tick;
    return (int)fmin(fmax(ceil(ticks / TICKS_PER_SECOND), 0), 99 * 60 + 59);
}

// ---- Along the top ----

static void par_figures(const Round *round, Figure figures[3]) {
    figures[0] = figure_of("Shots", round->shots);
    if (round->shots > round->par) figures[0].colour = COLOUR_BAD;
    figures[1] = figure_of("Par", round->par);
    figures[2] = figure_of("Best", round->best);
    if (round->best == 0) figures[2] = (Figure){"Best", COLOUR_FAINT, "\u2013"};
}

static void versus_figures(const UiModel *model, const Standings *standings, Figure figures[3]) {
    const Round *round = &model->roster->round;
    figures[0] = figure_of("Your score", model->roster->players[model->player].score);
    figures[1] = (Figure){"Time", COLOUR_FAINT, "\u2013"};
    if (round->phase == PHASE_PLAYING && round->phase_ends_at) {
        int left = round_seconds_left(model);
        figures[1].colour = left <= HURRY_SECONDS ? COLOUR_BAD : COLOUR_TEXT;
        snprintf(figures[1].text, sizeof figures[1].text, "%d:%02d", left / 60, left % 60);
    }
    figures[2] = (Figure){"Rank", COLOUR_FAINT, "\u2013"};
    int own = standings_find(standings, model->player);
    if (own >= 0) {
        StandingsRow row = standings->rows[own];
        figures[2].colour = row.rank == 1 && row.score > 0 ? COLOUR_ACCENT : COLOUR_TEXT;
        snprintf(figures[2].text, sizeof figures[2].text, "%d/%d", row.rank, standings->count);
    }
}

static void draw_score(const UiModel *model, const Standings *standings, Canvas *canvas) {
    const Round *round = &model->roster->round;
    Figure figures[3] = {figure_of("Fallen", round->fallen)};
    int count = round->mode == MODE_PAR || round->mode == MODE_VERSUS ? 3 : 1;
    if (round->mode == MODE_PAR) par_figures(round, figures);
    if (round->mode == MODE_VERSUS) versus_figures(model, standings, figures);
    if (round->mode == MODE_SANDBOX && standings->count > 1)
        figures[count++] = figure_of("By you", model->roster->players[model->player].score);

    bool has_goal = round->mode == MODE_PAR && round->goal > 0;
    float width = (FIGURE_WIDTH + (round->mode == MODE_VERSUS ? 10.0f : 0.0f)) * (float)count;
    Rect rect = {(canvas->width - width) / 2, MARGIN, width, has_goal ? 72 : 54};
    theme_glass(canvas, rect);
    draw_figures(canvas, rect, figures, count);
    if (!has_goal) return;
    Rect strip = rect_inset(rect_cut_bottom(&rect, 26), 14, 0);
    float used =
        canvas_print(canvas, strip, style_right(style_plain(12, COLOUR_TEXT)), "%u / %u down",
                     round->fallen < round->goal ? round->fallen : round->goal, round->goal);
    rect_cut_right(&strip, used + 10);
    theme_bar(canvas, rect_inset(strip, 0, 10), (float)round->fallen / (float)round->goal,
              round->fallen >= round->goal ? COLOUR_GOOD : COLOUR_ACCENT);
}

static void draw_leaders(const UiModel *model, Standings standings, Canvas *canvas) {
    standings_keep_leaders(&standings, LEADERS, model->player);
    if (standings.count == 0) return;
    Rect rect = {MARGIN, MARGIN, 220, LEADER_HEIGHT * (float)standings.count + 12};
    theme_glass(canvas, rect);
    rect = rect_inset(rect, 6, 6);
    for (int i = 0; i < standings.count; i++)
        standing_draw(canvas, rect_cut_top(&rect, LEADER_HEIGHT), model, standings.rows[i]);
}

// ---- Between rounds ----

static void draw_countdown(const UiModel *model, Canvas *canvas) {
    const Round *round = &model->roster->round;
    float width = canvas_text_width(canvas, DIM_STYLE, mode_summary(round->mode)) + 124;
    Rect rect = {(canvas->width - width) / 2, float_max(0.24f * canvas->height, 132), width, 84};
    theme_panel(canvas, rect);

    int left = round_seconds_left(model);
    Rect dial = rect_inset(rect_cut_left(&rect, 92), 16, 12);
    canvas_fill(canvas, dial, dial.width, COLOUR_ACCENT);
    TextStyle number = style_centred(style_bold(left < 100 ? 36 : TEXT_HEADING, COLOUR_ON_ACCENT));
    if (round->phase_ends_at)
        canvas_print(canvas, dial, number, "%d", left > 1 ? left : 1);
    else
        canvas_text(canvas, dial, number, "\u2026");
    rect = rect_inset(rect, 0, 16);
    canvas_print(canvas, rect_cut_top(&rect, 28), HEADING_STYLE, "Get ready: %s",
                 mode_title(round->mode));
    canvas_text(canvas, rect, DIM_STYLE, mode_summary(round->mode));
}

static void draw_par_verdict(const Round *round, Canvas *canvas, Rect rect, TextStyle style) {
    style.colour = round->shots <= round->par ? COLOUR_GOOD : COLOUR_TEXT;
    if (round->fallen < round->goal)
        canvas_text(canvas, rect, style_centred(style_bold(style.size, COLOUR_TEXT)),
                    "Still standing");
    else if (round->shots == round->par)
        canvas_text(canvas, rect, style, "On par");
    else if (round->shots < round->par)
        canvas_print(canvas, rect, style, "%u under par!", round->par - round->shots);
    else
        canvas_print(canvas, rect, style, "%u over par", round->shots - round->par);
}

static void draw_winner(const UiModel *model, const Standings *standings, Canvas *canvas, Rect rect,
                        TextStyle style) {
    const StandingsRow *rows = standings->rows;
    if (standings->count == 0 || rows[0].score == 0) {
        canvas_text(canvas, rect, style, "Nobody scored");
    } else if (standings->count > 1 && rows[1].rank == 1) {
        canvas_text(canvas, rect, style, "A draw");
    } else if (rows[0].player == model->player) {
        style.colour = COLOUR_ACCENT;
        canvas_text(canvas, rect, style, "You win!");
    } else {
        const char *name = model->roster->players[rows[0].player].name.text;
        if (canvas_text_width(canvas, style, name) > 0.7f * rect.width) style.size = TEXT_HEADING;
        style.align = ALIGN_LEFT;
        float verb = canvas_text_width(canvas, style, " wins");
        float width = float_min(canvas_text_width(canvas, style, name), rect.width - verb);
        rect = rect_inset(rect, (rect.width - width - verb) / 2, 0);
        rect_cut_left(&rect,
                      canvas_text(canvas, (Rect){rect.x, rect.y, width, rect.height}, style, name));
        canvas_text(canvas, rect, style, " wins");
    }
}

static void draw_result(const UiModel *model, const Standings *standings, Canvas *canvas) {
    const Round *round = &model->roster->round;
    Standings podium = *standings;
    standings_keep_leaders(&podium, PODIUM, model->player);
    float body = round->mode == MODE_PAR ? 54 : 28 * (float)podium.count;
    Rect rect = canvas_middle(canvas, 380, body + 124);
    rect.y = float_max(rect.y - 20, 128);
    theme_panel(canvas, rect);
    rect = rect_inset(rect, PADDING, 18);

    TextStyle verdict = style_centred(style_bold(TEXT_DISPLAY, COLOUR_TEXT));
    Rect head = rect_cut_top(&rect, 44);
    rect_cut_top(&rect, 10);
    if (round->mode == MODE_PAR) {
        Figure figures[3];
        draw_par_verdict(round, canvas, head, verdict);
        par_figures(round, figures);
        draw_figures(canvas, rect, figures, 3);
    } else {
        draw_winner(model, standings, canvas, head, verdict);
        for (int i = 0; i < podium.count; i++)
            standing_draw(canvas, rect_cut_top(&rect, 28), model, podium.rows[i]);
    }
    if (round->phase_ends_at)
        canvas_print(canvas, rect_cut_bottom(&rect, 20), style_centred(NOTE_STYLE),
                     "Next round in %d s", round_seconds_left(model));
}

void scores_draw(const UiModel *model, Canvas *canvas) {
    const Round *round = &model->roster->round;
    Standings standings = standings_of(model->roster);
    if (round->phase == PHASE_OVER) {
        draw_result(model, &standings, canvas);
        return;
    }
    draw_score(model, &standings, canvas);
    if (round->mode == MODE_VERSUS) draw_leaders(model, standings, canvas);
    if (round->phase == PHASE_COUNTDOWN) draw_countdown(model, canvas);
}

// ---- The scoreboard ----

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

void scores_draw_board(const UiModel *model, Canvas *canvas) {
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
    canvas_print(canvas, top, HEADING_STYLE, "%d player%s", standings.count,
                 standings.count == 1 ? "" : "s");
    int left = round_seconds_left(model);
    if (roster->round.phase == PHASE_PLAYING && roster->round.phase_ends_at)
        canvas_print(canvas, top, style_right(HEADING_STYLE), "%d:%02d", left / 60, left % 60);
    Rect line = rect_cut_top(&head, 20);
    if (grid.columns == 1)
        rect_cut_right(&line, canvas_text(canvas, line, style_right(NOTE_STYLE), "Score") + GAP);
    canvas_print(canvas, line, NOTE_STYLE, "%s  \u00b7  %s", mode_title(roster->round.mode),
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
