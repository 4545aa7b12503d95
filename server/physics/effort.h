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

/// Also remembers the choice on the island's bodies, so that it does not flicker.
int effort_choose_substeps(tp_world *world, const Island *island);
