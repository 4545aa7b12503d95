// Finds the hulls that make up a box, which clients then draw as that box while they lie together.
#pragma once

#include "server/game/entities.h"

/// How many seamless hulls from the id `first` on, all of one look and colour, fill a box about
/// their origin if they are given one pose. 0 if none do. Their own poses play no part.
uint16_t shards_count(const Entities *entities, EntityId first);
