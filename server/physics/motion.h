// Moves the bodies at the end of a step, and renews their bounds for the next.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/body.h"
#include "server/physics/bounds.h"

typedef struct {
    BodyId id;
    Bounds bounds;
} NewBounds;

typedef struct {
    ARRAY(NewBounds) outgrown;  // each chunk's begin at CHUNK times its index
    Ids outgrown_counts;
    Ids lost;  // bodies that have left the world
} Motion;

void motion_free(Motion *motion);
void motion_run(tp_world *world);
