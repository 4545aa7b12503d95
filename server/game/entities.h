// Putting entities into a game and taking them out. For this folder alone.
#pragma once

#include "server/game/game.h"

/// The game's arrays already have a place for `id`.
void entities_add(Game *game, EntityId id, tp_body_def def, uint32_t colour);

void entities_add_shot(Game *game, const Firing *firing, uint64_t number);
EntityId entities_add_prop(Game *game, tp_body_def def, uint32_t colour);

void entities_remove(Game *game, EntityId id);

/// For one that the physics has removed by itself.
void entities_mark_removed(Game *game, EntityId id);

/// Before a tick's first change: frees the ids that the last step removed, and forgets what it did.
void entities_open_tick(Game *game);
