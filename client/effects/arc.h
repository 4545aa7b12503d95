// The preview of a shot: its path, and a mark where it would land.
#pragma once

#include "client/effects/landing.h"
#include "client/effects/particles.h"

/// A shot that flies nearly straight gets only a small mark.
void arc_draw(ShotType type, Landing landing, double tick, Particles *particles);
