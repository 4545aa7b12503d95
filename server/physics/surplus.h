// Takes back kinetic energy that the solver made.
//
// Two passes a substep do not converge where a heavy body pinches a light one. The impulses lag
// behind the motion, and so act as a spring that may give back more than it took. An island that
// is struck or strained therefore has its energy counted before and after.
#pragma once

#include "server/physics/islands.h"

/// Call it before the island is solved.
void surplus_note_start(const tp_world *world, Island *island);

/// Slows all of the island's bodies alike, which brings none of them towards another. An island
/// that touches nothing static keeps its momentum.
void surplus_take_back(tp_world *world, const Island *island);
