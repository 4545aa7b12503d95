// Starts the game that the player hosts, and changes it while it runs.
#pragma once

#include "client/app/app.h"

/// The player is on their own server, and it shows no recording.
bool own_game_is_running(const App *app);

void own_game_start(App *app, HostingOptions hosting);

/// These two change the running game, with everyone staying, or else start one.
void own_game_host(App *app, const UiRequest *request);
void own_game_continue(App *app);

/// `scene` is a built-in name or a path.
void own_game_change_scene(App *app, const char *scene);

/// Sets the password first, unless it is empty, and stays private if that fails.
void own_game_open(App *app, const char *password);
void own_game_close(App *app);

/// An empty one removes it.
void own_game_set_password(App *app, const char *password);

/// Who can join, as the server last reported. It asks the system for this machine's addresses.
UiAccess own_game_access(const App *app);
