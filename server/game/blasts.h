// What a blast does to the bodies about it.
#pragma once

#include "server/game/entities.h"

/// m/s: the most that one blast adds to a body's speed, however light it is.
#define BLAST_MAX_SPEED 20.0f

typedef struct {
    EntityId source;  // the fireball or the explosive body that burst
    Vec3 centre;
    BlastSpec spec;
} Blast;

/// What a blast did to a body, as the step ended.
typedef struct {
    EntityId source;
    Vec3 impulse, point;        // world axes
    float falloff;              // 1 at the blast's centre, and 0 at its radius
    EntityState before, after;  // the whole blast, whose other pushes reach it through its bonds
} Push;

typedef ARRAY(Push) Pushes;

/// Pushes every dynamic body within reach but the shots, and adds those to `pushes`.
void blast_push(const Blast *blast, const Entities *entities, tp_world *world, Pushes *pushes);
