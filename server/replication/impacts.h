// The impacts of the last two ticks, of which each client is told those that it would notice most.
#pragma once

#include "server/game/tick_result.h"
#include "server/replication/cracks.h"
#include "server/replication/snapshot.h"

enum { KEPT_IMPACTS = 64 };  // of each tick

typedef struct {
    ImpactCode code;
    Vec3 position;
    float weight;
    uint32_t owner;  // of the shot, or NO_PLAYER
} KeptImpact;

/// All zeroes is ready to use.
typedef struct {
    KeptImpact items[2][KEPT_IMPACTS];  // by tick % 2
    uint32_t counts[2];
    Cracks cracks;        // that have yet to be among them
    tp_bond last_broken;  // in the last step
} RecentImpacts;

/// The snapshot is at the new tick, but still has the velocities from before the step.
void impacts_gather(RecentImpacts *impacts, const TickResult *tick_result,
                    const NetSnapshot *snapshot);

/// Whom to choose for, and at which tick.
typedef struct {
    uint32_t player;
    Vec3 position;
    uint64_t tick;
} ImpactListener;

/// Replaces the update's impacts with at most `limit`.
void impacts_choose(const RecentImpacts *impacts, ImpactListener listener, uint32_t limit,
                    Update *update);
