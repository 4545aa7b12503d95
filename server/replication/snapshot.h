// The state of every slot at the present tick, gathered once for all clients.
#pragma once

#include "common/protocol/lanes.h"
#include "common/protocol/messages.h"
#include "server/replication/slot_allocator.h"

/// Ticks for which poses are kept.
enum { HISTORY = 4 };

/// A block is LANES slots, which are compared with a client's estimate together.
typedef struct {
    float presence[LANES];    // 1 or 0
    uint32_t changed[LANES];  // the low bits of the tick
    float reach[LANES];
} SnapshotBlock;

/// The Traits that extrapolation needs.
typedef struct {
    Vec3Lanes acceleration;
    float drag[LANES], horizon[LANES];
} FlightBlock;

typedef struct {
    MotionState motion;
    Traits traits;
} SlotState;

typedef struct {
    Shot shot;
    uint64_t birth_tick;  // on the snapshot's clock, where the shot's own is on the game's
} SlotShot;

typedef struct {
    uint64_t tick;       // the host's, which starts as the game's and never stops
    uint64_t game_tick;  // the game's, which the lab can pause and rewind
    WorldInfo world;     // as it began: both sides extrapolate by its gravity, even if that changes
    SlotAllocator slots;
    SlotState *states;  // by slot
    ShapeDesc *shapes;  // by slot - FIRST_BODY_SLOT
    SlotShot *shots;    // by slot - FIRST_SHOT_SLOT

    // The states again, laid out for vector instructions.
    uint32_t block_count;
    SnapshotBlock *blocks;      // by slot / LANES
    FlightBlock *flights;       // by flight_index
    PoseLanes *poses[HISTORY];  // by tick % HISTORY, then by block
    uint32_t *revisions;        // by block: the value of `revision` when it last changed, or 0
    uint32_t revision;          // counts the ticks, and is never 0
} NetSnapshot;

/// All bodies fly alike, and share one block, which then stays in cache.
static inline uint32_t flight_index(uint32_t block) {
    return block < FIRST_BODY_SLOT / LANES ? block : FIRST_BODY_SLOT / LANES;
}

/// Every slot starts empty. The world has at most MAX_BODIES bodies.
void snapshot_create(NetSnapshot *snapshot, const WorldInfo *world, uint64_t tick);
void snapshot_destroy(NetSnapshot *snapshot);

/// Goes on to the next tick, at which every slot is as it was until it is set.
void snapshot_advance(NetSnapshot *snapshot);

void snapshot_set_traits(NetSnapshot *snapshot, uint32_t slot, Traits traits);

/// Inlined into the loop over all that a step moved.
static inline void snapshot_set_motion(NetSnapshot *snapshot, uint32_t slot, MotionState motion) {
    SnapshotBlock *block = &snapshot->blocks[slot / LANES];
    uint32_t lane = slot % LANES;
    if (motion.mode != MOTION_GONE) {
        // A new thing is taken to have been where it starts.
        uint64_t ticks = block->presence[lane] > 0 ? 1 : HISTORY;
        for (uint64_t tick = snapshot->tick; tick < snapshot->tick + ticks; tick++)
            lanes_set_pose(&snapshot->poses[tick % HISTORY][slot / LANES], lane, motion.pose);
    }
    block->presence[lane] = (float)(motion.mode != MOTION_GONE);
    block->changed[lane] = (uint32_t)snapshot->tick;
    snapshot->states[slot].motion = motion;
    snapshot->revisions[slot / LANES] = snapshot->revision;
}

/// Does nothing to a slot that is empty already.
void snapshot_empty_slot(NetSnapshot *snapshot, uint32_t slot);

/// Call it once a tick. Cameras arrive unevenly, so the one that others see follows smoothly.
void snapshot_follow_camera(NetSnapshot *snapshot, uint32_t player, Pose camera);

/// Returns false when no entity is in `slot`, which may be any number.
bool snapshot_entity_in(const NetSnapshot *snapshot, uint32_t slot, EntityId *id);

static inline uint32_t snapshot_ticks_unchanged(const NetSnapshot *snapshot, uint32_t slot) {
    return (uint32_t)snapshot->tick - snapshot->blocks[slot / LANES].changed[slot % LANES];
}
