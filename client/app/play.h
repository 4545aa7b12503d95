// One frame of the game, or of the backdrop while there is none.
#pragma once

#include "client/app/app.h"

/// Obeys the player, plays the sounds, and fills in the game's part of `model`. If the window is
/// visible, it composes the app's picture too.
void play_frame(App *app, UiModel *model, bool is_visible);
