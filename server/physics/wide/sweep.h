// Sweeps by conservative advancement (Mirtich, 1996): step by as much time as the present
// separating plane is sure to hold, find a new plane, and repeat.
#pragma once

#include "server/physics/wide/moving_pair.h"

/// A sweep looks for the first time at which the bodies overlap by `depth`, and by `deeper` more
/// than they do at the start. It comes to within half of `deeper`.
typedef struct {
    Wide depth, deeper;
    Wide late_tolerance;  // m that it may stop short, for a sweep that needs more than a few planes
} SweepGoal;

/// A quick test that spares most pairs the sweep: whether their first plane holds through the step.
Mask WIDE(sweep_is_needless)(const MovingPair *moving, const Gap *gap, SweepGoal goal);

/// Returns the time, and leaves the pair and `gap` there; or returns NEVER. `gap` comes in as the
/// gap at the start.
Wide WIDE(sweep)(MovingPair *moving, const Collider *collider, Gap *gap, SweepGoal goal);
