// Keeps a snapshot, and the recent impacts, up to date with a game.
#pragma once

#include "server/replication/impacts.h"
#include "server/replication/piece_builder.h"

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

typedef struct {
    NetSnapshot snapshot;
    RecentImpacts impacts;
    SlowMotion slow_motion;
    PieceBuilder pieces;
    EntityStates moved;  // by the last step, with those that it spawned, and pieces for members
} SnapshotBuilder;

/// The game has at most MAX_BODIES bodies. The catalogue is the game's, and outlasts the builder.
void snapshot_builder_create(SnapshotBuilder *builder, const Game *game,
                             const ShapeCatalogue *catalogue);
void snapshot_builder_destroy(SnapshotBuilder *builder);

/// Call it once for every tick of the host's clock.
void snapshot_builder_update(SnapshotBuilder *builder, const TickResult *tick_result);
