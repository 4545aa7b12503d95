// The players in the order of their scores.
#pragma once

#include "client/ui/canvas.h"
#include "client/ui/model.h"

typedef struct {
    uint32_t player, score;
    int rank;  // from 1; equal scores share one
} Standing;

typedef struct {
    Standing rows[MAX_PLAYERS];
    int count;
} Standings;

Standings standings_of(const ClientRoster *roster);

/// The player's row, or -1.
int standings_find(const Standings *standings, uint32_t player);

/// Keeps `count` rows: the leaders, and `player` wherever they stand.
void standings_keep_leaders(Standings *standings, int count, uint32_t player);

/// Its type grows with the row's height.
void standing_draw(Canvas *canvas, Rect row, const UiModel *model, Standing standing);
