// The scene's explosive bodies: what sets each off, and when it is due to burst. The cost of a step
// follows its collisions and the lit fuses, and not the number of explosives.
#pragma once

#include "server/game/blasts.h"

typedef struct {
    EntityId id;
    Explosive explosive;  // as the scene has it
    uint64_t bursts_at;   // a tick, or 0 if it is not lit
} Charge;

typedef struct {
    EntityId id;
    EntityId source;  // of the blast that set it off, or its own id if it was struck
} Ignition;

typedef struct {
    ARRAY(Charge) charges;      // rising by id, with those that have left the world
    EntityIds lit;              // in the order of their lighting
    ARRAY(Ignition) ignitions;  // of the last step, each after that of its source
} Explosives;

void explosives_create(Explosives *explosives, const Scene *scene, uint64_t tick);

/// Reuses the memory of `to`, which may be all zeroes.
void explosives_copy(Explosives *to, const Explosives *from);

void explosives_destroy(Explosives *explosives);

/// Makes those due at `tick` that the last step struck hard.
void explosives_feel_blows(Explosives *explosives, const Entities *entities, const tp_world *world,
                           uint64_t tick);

/// Lights the body's fuse, if it is explosive.
void explosives_feel_push(Explosives *explosives, const Push *push, uint64_t tick);

/// Takes up to `limit` that are due and still in the world, and returns how many. The rest wait.
size_t explosives_take_due(Explosives *explosives, const Entities *entities, uint64_t tick,
                           EntityId *due, size_t limit);

/// With what is left of its fuse at `tick`. All zeroes for a body that is not explosive.
Explosive explosives_describe(const Explosives *explosives, EntityId id, uint64_t tick);
