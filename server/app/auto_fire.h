// Fires artillery at whatever stands highest, so that a film of any scene has something to show.
#pragma once

#include "common/math/random.h"
#include "server/game/game.h"

/// All zeroes never fires.
typedef struct {
    double shots_per_second;
    uint32_t shots_fired;
    Random random;
} AutoFire;

/// Gives the command for the game's coming step, if one is due and there is something to hit.
bool auto_fire_next(AutoFire *auto_fire, const Game *game, GameCommand *command);
