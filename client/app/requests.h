// Does what the player asks for in the menu and the chat.
#pragma once

#include "client/app/local_game.h"
#include "client/app/play.h"
#include "client/settings/preferences.h"

/// What a request can act on.
typedef struct {
    Ui *ui;
    ConnectionManager *manager;
    LocalGame *local_game;
    ClientGame *game;
    Preferences *preferences;
} RequestTargets;

/// UI_QUIT is left to the caller.
void request_serve(const RequestTargets *to, const UiRequest *request);
