// The blows of the last two ticks, of which each client is told those that it would notice most.
#pragma once

#include "common/protocol/impact.h"
#include "common/protocol/messages.h"
#include "server/replication/mirror.h"

enum { KEPT_IMPACTS = 64 };  // of each tick

typedef struct {
    ImpactCode code;
    Vec3 position;
    float weight;
    uint32_t owner;  // of the shot, or NO_PLAYER
} KeptImpact;

/// All zeroes is ready to use.
typedef struct {
    KeptImpact blows[2][KEPT_IMPACTS];  // by tick % 2
    uint32_t counts[2];
} Impacts;

/// Call it between mirror_begin_tick and mirror_update, for the velocities from before the step.
void impacts_gather(Impacts *impacts, const TickResult *tick_result, const Mirror *mirror);

/// Whom to choose for, and at which tick.
typedef struct {
    uint32_t player;
    Vec3 position;
    uint64_t tick;
} Witness;

/// Replaces the update's impacts with at most `limit`.
void impacts_choose(const Impacts *impacts, Witness witness, uint32_t limit, Update *update);
