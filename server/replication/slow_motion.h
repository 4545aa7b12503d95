// Slow motion and pauses: the snapshot is set to part of the way through the game's last step.
// Clients need no rule for that, since they are sent things that move slowly, or rest.
#pragma once

#include "server/replication/snapshot.h"

/// One slot's way through the last step.
typedef struct {
    uint32_t slot;
    Pose from;
    MotionState to;
} StepPath;

/// All zeroes is full speed.
typedef struct {
    bool is_active;
    ARRAY(StepPath) paths;
    float speed, fraction;  // as last applied; the speed is negative while the paths are new
} SlowMotion;

/// Gives each of `moved` a path that starts where the snapshot has it now.
void slow_motion_begin(SlowMotion *slow, const NetSnapshot *snapshot, const EntityStates *moved);

/// Adds one more path, unless the entity has no slot.
void slow_motion_add(SlowMotion *slow, const NetSnapshot *snapshot, EntityId id, Pose from);

/// The paths end where the first call finds their slots.
void slow_motion_apply(SlowMotion *slow, NetSnapshot *snapshot, float speed, float fraction);

/// Puts the game's own states back in the snapshot.
void slow_motion_end(SlowMotion *slow, NetSnapshot *snapshot);
