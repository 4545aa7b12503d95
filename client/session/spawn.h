// Where each player starts in a world. Every client works out its own place, from its id.
#pragma once

#include "common/protocol/world.h"

/// Player 0 has the start view. The others are beside and above it, clear of one another and of
/// each other's sight, and face what it faces. Nobody is under the ground.
Pose spawn_pose(const WorldInfo *world, uint32_t player);
