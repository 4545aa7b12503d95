// Moves the bodies at the end of a step, and renews their bounds for the next.
#pragma once

#include "server/physics/collision/broad_phase.h"

typedef struct {
    BodyId id;
    Bounds bounds;
} NewBounds;

typedef struct {
    ARRAY(NewBounds) outgrown;  // each chunk's begin at CHUNK times its index
    Ids outgrown_counts;
    Ids lost;  // bodies that have left the world
} PoseUpdate;

void pose_update_free(PoseUpdate *pose_update);

/// `end_orientations` are by body, and count only for those with joints.
void pose_update_run(PoseUpdate *pose_update, const Step *step, Bodies *bodies,
                     BroadPhase *broad_phase, const Quat *end_orientations);
