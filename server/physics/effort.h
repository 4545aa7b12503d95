// Chooses how many substeps an island takes.
//
// A contact's stiffness grows with the square of the substep rate. Most islands are stiff enough at
// the world's own rate; one that carries a heavy load, or stands tall and thin, needs a multiple.
#pragma once

#include "server/physics/islands.h"

/// What a body's island last chose, and why.
typedef struct {
    int substeps;
    float load;  // m/s^2: a recent peak
} Effort;

/// Sets the island's `substeps`, `is_strained` and `is_struck`. Also remembers the choice on its
/// bodies, so that it does not flicker.
void effort_choose(tp_world *world, Island *island);
