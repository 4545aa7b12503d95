// An island sleeps, and wakes, as a whole.
#pragma once

#include "server/physics/solver/islands.h"

/// Whether all of an island's bodies have been still for long enough.
bool sleep_is_due(const Step *step, const Bodies *bodies, const Islands *islands,
                  const Island *island);

/// Puts the drowsy islands to sleep.
void sleep_resting_islands(const Step *step, Bodies *bodies, const Islands *islands);
