// The bodies that each of a scene's bodies was bonded to as the game began.
#pragma once

#include "server/game/game.h"

/// Those of body `id` are `others` from `starts[id]` to before `starts[id + 1]`.
typedef struct {
    uint32_t *starts;
    EntityId *others;
} Bonded;

Bonded bonded_create(const Game *game);

/// Accepts all zeroes.
void bonded_destroy(Bonded *bonded);
