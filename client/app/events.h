// Hands the window's events to the screens first, and what they leave to the game.
#pragma once

#include "client/app/app.h"

void events_dispatch(App *app);

/// What is printed on a Key in the player's layout. Valid until the next call.
const char *events_key_label(Key key);
