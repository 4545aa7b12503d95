// Shows stored poses, such as a recording's keyframes, in a game that is never stepped. To those
// who read it, all from posing_begin to posing_end looks like one step. Create it with `is_posed`.
#pragma once

#include "server/game/game.h"

void posing_begin(Game *game, uint64_t tick);

/// These two give NO_ENTITY when there is no room. A shot belongs to no player.
EntityId posing_add_shot(Game *game, ShotType type, uint64_t number, uint64_t birth_tick);
EntityId posing_add_prop(Game *game, const Prop *prop);

/// The entity is alive.
void posing_remove(Game *game, EntityId id);

/// `moved` has all that was added, that moves, or that has come to rest.
void posing_end(Game *game, const EntityStates *moved);
