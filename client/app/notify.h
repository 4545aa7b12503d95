// Tells the player what happens to their connection, in the window and on the terminal.
#pragma once

#include "client/app/play.h"
#include "client/app/window.h"
#include "client/connection/manager.h"
#include "client/ui/ui.h"

void notify_event(Ui *ui, const ConnectionManager *manager, ManagerEvent event);

/// For a fault that the program carries on from.
void notify_problem(Ui *ui, const char *title, const Error *error);

/// Call it every frame, with the player's own server or NULL.
void notify_server_errors(Ui *ui, LocalServer *server);

/// A line among the chat, and on the terminal.
void notify_notice(Ui *ui, const char *notice);

/// The window's title says how things stand to a task bar or a screen reader. `screen` is from
/// ui_screen_name.
void notify_title(Window *window, const ConnectionManager *manager, const ClientGame *game,
                  ShotType chosen, const char *screen);
