// The window's title, which says how things stand to a task bar or a screen reader.
#pragma once

#include "client/app/play.h"
#include "client/app/window.h"
#include "client/connection/manager.h"

/// `screen` is from ui_screen_name.
void title_show(Window *window, const ConnectionManager *manager, const ClientGame *game,
                ShotType chosen, const char *screen);
