// Tells the player what happens to their connection, in the window and on the terminal.
#pragma once

#include "client/connection/manager.h"
#include "client/ui/ui.h"

void notify_event(Ui *ui, const ConnectionManager *manager, ManagerEvent event);

/// For a fault that the program carries on from.
void notify_problem(Ui *ui, const char *title, const Error *error);

/// Call it every frame, with the player's own server or NULL.
void notify_server_errors(Ui *ui, LocalServer *server);

void notify_recording_ended(Ui *ui);
