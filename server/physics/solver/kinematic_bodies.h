// Moves the kinematic bodies, at a constant velocity and a constant spin in world axes.
//
// One is awake while it moves, and for the step after it stops or is placed. While it stands it is
// as a static body is, and costs nothing.
#pragma once

#include "server/physics/collision/narrow_phase.h"

/// Gives each its move, as the solver does for a dynamic body, and keeps awake what is jointed to
/// it. Before the broad phase.
void kinematic_bodies_plan(const Step *step, Bodies *bodies, Pairs *pairs);

/// After the narrow phase, which has woken what they touch.
void kinematic_bodies_keep_riders_awake(Bodies *bodies, const NarrowPhase *narrow_phase);

/// Makes the moves, and appends to `lost` those that have left the world.
void kinematic_bodies_move(const Step *step, Bodies *bodies, BroadPhase *broad_phase, Ids *lost);

/// Puts to sleep those that have stopped. After the islands have gone to sleep.
void kinematic_bodies_rest(Bodies *bodies);
