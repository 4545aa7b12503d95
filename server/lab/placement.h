// Finds a clear place for a body that is to be spawned. The player's view is late, so only the
// server knows what is there.
#pragma once

#include "server/game/game.h"

/// Of the search, in lengths of the body.
enum { PLACEMENT_REACH = 64 };

/// The prop's own position if that is clear, and otherwise the nearest that is, by whole lengths
/// upwards or sideways. It keeps clear of the spawns among the `count` commands at `pending` too.
/// With no room in reach, it is the prop's own position.
Vec3 placement_find(const Game *game, Prop prop, const GameCommand *pending, size_t count);
