#include "client/ui/standings.h"

#include <stdio.h>

#include "client/ui/theme.h"

static int compare(const void *left, const void *right) {
    const Standing *a = left, *b = right;
    if (a->score != b->score) return a->score > b->score ? -1 : 1;
    return (int)a->player - (int)b->player;
}

Standings standings_of(const ClientRoster *roster) {
    Standings standings = {0};
    Standing *rows = standings.rows;
    for (uint32_t player = 0; player < MAX_PLAYERS; player++)
        if (roster->players[player].name.text[0])
            rows[standings.count++] = (Standing){player, roster->players[player].score, 0};
    qsort(rows, (size_t)standings.count, sizeof *rows, compare);
    for (int i = 0; i < standings.count; i++)
        rows[i].rank = i > 0 && rows[i].score == rows[i - 1].score ? rows[i - 1].rank : i + 1;
    return standings;
}

int standings_find(const Standings *standings, uint32_t player) {
    for (int i = 0; i < standings->count; i++)
        if (standings->rows[i].player == player) return i;
    return -1;
}

void standings_keep_leaders(Standings *standings, int count, uint32_t player) {
    if (standings->count <= count) return;
    int own = standings_find(standings, player);
    if (own >= count) standings->rows[count - 1] = standings->rows[own];
    standings->count = count;
}

void standing_draw(Canvas *canvas, Rect row, const UiModel *model, Standing standing) {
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
