// The game that Continue brings back, from the folder in which hosted games are saved.
#pragma once

#include "client/connection/manager.h"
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

/// Call it every frame. While a hosted game runs, its server says whether there is another.
void last_game_follow(LastGame *last, const ConnectionManager *manager, ManagerEvent event);

UiLastGame last_game_describe(const LastGame *last);

typedef struct {
    char text[24];
} SavedAge;

/// Such as "5 min ago" or "yesterday", by the local calendar. Times are Unix seconds.
SavedAge saved_age(int64_t saved_at, int64_t now);
