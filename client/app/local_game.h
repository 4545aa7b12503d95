// Starts the game that the player hosts, and changes it while it runs.
#pragma once

#include "client/app/last_game.h"

typedef struct {
    ConnectionManager *manager;
    const HostingOptions *flags;  // from the command line
    LastGame last;
} LocalGame;

/// The player is on their own server, and it shows no recording.
bool local_game_is_running(const ConnectionManager *manager);

void local_game_start(LocalGame *game, HostingOptions hosting);

/// Takes UI_HOST and UI_CONTINUE, which change a running game with everyone staying or else start
/// one, and UI_SCENE, UI_OPEN, UI_CLOSE and UI_PASSWORD. `mode` is that of the running game.
/// Returns false when the server has too many commands waiting.
bool local_game_serve(LocalGame *game, const UiRequest *request, Mode mode);

/// Who can join, as the server last reported. It asks the system for this machine's addresses.
UiAccess local_game_access(const Listening *listening);
