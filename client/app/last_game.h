// The game that Continue brings back, from the folder in which hosted games are saved.
#pragma once

#include "client/connection/visit.h"
#include "client/ui/model.h"
#include "common/system/state_folder.h"

typedef struct {
    char folder[PATH_MAX];  // empty when there is none to be had, which the server then reports
    bool is_on_offer;
    SavedGame saved;
    bool awaits_server;  // ours, which saves there as it ends
} LastGame;

/// Chooses a folder that no running server holds, and looks into it.
void last_game_find(LastGame *last);

/// Call it every frame. While a hosted game runs, the offer is of what was saved before it began.
void last_game_follow(LastGame *last, const Visit *visit, VisitNews news);

UiLastGame last_game_describe(const LastGame *last);
