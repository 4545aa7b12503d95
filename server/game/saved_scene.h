// A running world as a scene. Taking it is quick, and writing it out may be left to another thread.
#pragma once

#include "server/game/game.h"

/// The bodies, props and joints that are in the world, as they are now, and the scene's shots that
/// are still to come. Shots in flight, names and a lesson are left out. The caller frees it with
/// scene_free.
Scene scene_of_game(const Game *game, Pose camera);
