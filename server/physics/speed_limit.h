// Holds back the bodies that the springs have flung, after an impact that was left unfinished.
//
// Two passes do not converge where a heavy body pinches light ones, and can then make energy. Only
// the bodies that gained are slowed, and each is counted in `speeds_limited`.
#pragma once

#include "server/physics/islands.h"

/// Before the solver, for an island that expects an impact.
void speed_limit_note_start(tp_world *world, const Island *island);

/// After it.
void speed_limit_apply(tp_world *world, Island *island);
