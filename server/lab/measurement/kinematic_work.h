// The work that kinematic bodies do on the others, which none of the physics' totals shows.
#pragma once

#include "server/game/game.h"

/// J, in one step.
typedef struct {
    double estimate;
    double margin;  // by which the true work may be more
} Work;

/// Of the last step, which moved `moved`. It costs little unless a kinematic body is among them.
Work kinematic_work(const Game *game, const EntityStates *moved);
