// Which of a scene's bodies are tied down: joined, directly or through others, to the world or to a
// static or kinematic body. A whole bond counts as a joint that can break, but a piece that bonds
// hold still is not listed: it has no way to fall.
#pragma once

#include "server/game/game.h"

typedef enum { TIES_WHOLE, TIES_UNBREAKABLE } TieKind;

/// Writes `is_tied` for each of the scene's bodies, by the joints of that kind alone.
void ties_find(const Game *game, TieKind kind, bool *is_tied);
