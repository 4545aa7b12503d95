// Sweeps one pair of children by conservative advancement, as wide/sweep.h does for the primitives.
#pragma once

#include "server/physics/collision/general/flight.h"
#include "server/physics/collision/general/separation.h"

/// A sweep looks for the first time at which the two overlap by `depth`, and by `deeper` more than
/// they do at the start. It comes to within half of `deeper`.
typedef struct {
    float depth, deeper;
    float late_tolerance;  // m that it may stop short, if it needs more than a few planes
} Overlap;

/// Whether the gap along a normal, which is `distance` now, stays above `sought` to the end.
bool advancement_is_clear(const Flight *flight, const Child children[2], Vec3 normal,
                          float distance, float sought);

/// Returns the time, and leaves the separation as it is then; or returns NEVER. The separation
/// comes in as that at the start.
float advancement_sweep(const Flight *start, ChildIds ids, Separation *separation, Overlap goal);
