// The game, from joining until the player leaves.
#pragma once

#include "client/app/link.h"
#include "client/app/window.h"
#include "client/render/renderer.h"

/// Shows the window once the server has let the player in. Returns true when the player closes it
/// or a signal asks us to stop, and false when the session ends.
bool play(Window *window, Renderer *renderer, Link *link, Error *error);
