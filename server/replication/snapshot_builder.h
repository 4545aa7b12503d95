// Keeps a snapshot, and the recent impacts, up to date with a game.
#pragma once

#include "server/game/tick_result.h"
#include "server/replication/impacts.h"
#include "server/replication/slow_motion.h"

typedef struct {
    NetSnapshot snapshot;
    RecentImpacts impacts;
    SlowMotion slow_motion;
    EntityStates moved;  // by the last step, with those that it spawned
} SnapshotBuilder;

/// The game has at most MAX_BODIES bodies.
void snapshot_builder_create(SnapshotBuilder *builder, const Game *game);
void snapshot_builder_destroy(SnapshotBuilder *builder);

/// Call it once for every tick of the host's clock.
void snapshot_builder_update(SnapshotBuilder *builder, const TickResult *tick_result);
