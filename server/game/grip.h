// Dragging a body by a point, as a critically damped spring that is as stiff for any mass.
#pragma once

#include "server/game/game.h"

#define GRIP_RATE 10.0f               // 1/s: the spring's natural frequency
#define GRIP_MAX_ACCELERATION 200.0f  // m/s^2, beyond what holds the body up

/// Gives the impulses of one tick, and adds their work to the game's `lab_energy`.
void grip_pull(Game *game, const Grip *grip);
