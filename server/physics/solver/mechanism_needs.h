// Finds how many substeps each mechanism needs, and which of them are solved directly.
#pragma once

#include "server/physics/solver/islands.h"

/// Fills in the `load` and the `cost` of the island's mechanisms, and its `drive_force`. Returns
/// the stiffness that they need of its springs, in 1/s^2, which is how an island asks for substeps.
float mechanisms_survey(const Step *step, const Bodies *bodies, Islands *islands, Island *island);

/// After the solver: corrects a free fall, sets the margins of the island's jointed bodies for the
/// next step, and keeps awake what a motor or a spring is moving, however slowly.
void mechanisms_finish(const Step *step, Bodies *bodies, const Islands *islands,
                       const Island *island);

typedef ARRAY(Mechanism *) MechanismQueue;

/// Shares out DIRECT_BUDGET, the most loaded first, once the islands have their substeps. Returns
/// how many mechanisms get none of it though they would sag by over TOO_SOFT times MAX_SAG.
uint32_t mechanisms_choose_direct(MechanismQueue *queue, const Step *step, Islands *islands);
