// A game that takes its poses from a projector, so that keyframes can be shown as any game is.
#pragma once

#include "server/recording/projector.h"

/// What stands for one of the projector's shots or props.
typedef struct {
    EntityId id;  // or NO_ENTITY
    uint64_t birth_tick, number;
} Double;

/// All zeroes is none.
typedef struct {
    Game game;
    Game fresh;             // as the scene made it
    ARRAY(Double) doubles;  // by the projector's id - body_count
    EntityStates moved;     // scratch
} Puppet;

/// After a failure there is nothing to free.
bool puppet_create(Puppet *puppet, const RecordedWorld *world, GameOptions options, Error *error);
void puppet_destroy(Puppet *puppet);

/// Call it when the projector has done anything but move on within the world.
void puppet_reset(Puppet *puppet);

/// If the projector is one tick on, the game looks as if it had stepped.
void puppet_follow(Puppet *puppet, const Projector *projector);
