// Finds how stiff an island's springs must be, and what impacts it expects.
//
// A contact's stiffness grows with the square of the substep rate. Most islands are stiff enough at
// the world's own rate; one that carries a heavy load, or stands tall and thin, needs a multiple.
#pragma once

#include "server/physics/solver/islands.h"

/// What a body's island last chose, and why.
typedef struct {
    int substeps;
    float load;             // m/s^2: a recent peak, kept by the island's heaviest body
    float weight;           // N: the island's
    float joint_stiffness;  // 1/s^2: a recent peak of what its joints needed
} BodyHistory;

/// Fills in what the island needs, and gives it the base substeps. Its load is remembered from
/// step to step, so that it does not flicker.
void substeps_survey(const Step *step, const Bodies *bodies, Islands *islands, BodyHistory *history,
                     Island *island);
