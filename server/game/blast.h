// What a bursting fireball does to the bodies about it.
#pragma once

#include "server/game/game.h"

/// Pushes the scene's bodies away, in the order of their ids, and adds to the game's `pushes`.
void blast_push_bodies(Game *game, const Blast *blast);
