// The preview of a shot: its path, and a mark where it would land.
#pragma once

#include "client/render/effects/particles.h"
#include "client/session/aim/aim.h"

/// A shot that flies nearly straight gets only a small mark, and none when it is on target.
void arc_draw(const Aim *aim, double tick, Particles *particles);
