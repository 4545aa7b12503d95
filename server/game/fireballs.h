// Fireballs, which burst at their first hit in a scene that has a blast.
#pragma once

#include "server/game/entities.h"

/// m/s: the most that one blast adds to a body's speed, however light it is.
#define BLAST_MAX_SPEED 20.0f

/// Bounds a step's work. Any more fireballs that hit in the same step bounce, and burst later.
#define MAX_BLASTS_PER_STEP 16

/// A fireball that burst.
typedef struct {
    EntityId shot;
    Vec3 centre;
    float radius, impulse;  // m, and N s at the centre
} Blast;

/// What a blast did to a body, as the step ended.
typedef struct {
    EntityId shot;
    Vec3 impulse, point;  // world axes
    EntityState before, after;
} Push;

typedef ARRAY(Blast) Blasts;
typedef ARRAY(Push) Pushes;

/// Removes the fireballs that hit something in the last step, and pushes the bodies near each.
/// It adds to both lists, which start empty.
void fireballs_burst(Entities *entities, tp_world *world, BlastSpec spec, Blasts *blasts,
                     Pushes *pushes);
