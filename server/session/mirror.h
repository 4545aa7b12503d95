// The truth about every slot, gathered once a tick for all clients.
#pragma once

#include "common/protocol/lanes.h"
#include "common/protocol/slots.h"
#include "server/game/game.h"

/// Ticks for which poses are kept.
enum { HISTORY = 4 };

/// Slots are compared a block at a time.
typedef struct {
    float presence[LANES];    // 1 or 0
    uint32_t changed[LANES];  // the low bits of the tick
    float reach[LANES];
} TruthBlock;

/// The Traits that move a motion on.
typedef struct {
    Vec3Lanes acceleration;
    float drag[LANES], horizon[LANES];
} FlightBlock;

typedef struct {
    Motion motion;
    Traits traits;
} Truth;

/// A shot keeps its slot for its full lifetime, even if it leaves the world sooner.
typedef struct {
    Shot shot;
    uint64_t vacated_tick;  // what was sent before this was about an earlier occupant
} ShotSlot;

typedef struct {
    uint64_t tick;
    WorldInfo world;
    uint32_t block_count;
    Truth *truths;              // by slot
    TruthBlock *blocks;         // by slot / LANES
    FlightBlock *flights;       // by flight_index
    PoseLanes *poses[HISTORY];  // by tick % HISTORY, then by block
    uint32_t *revisions;        // by block: the value of `revision` when it last changed, or 0
    uint32_t revision;          // counts the updates, and is never 0
    Look *looks;                // by slot - FIRST_BODY_SLOT
    ShotSlot *shots;            // by slot - FIRST_SHOT_SLOT
    uint32_t *shot_slots;       // by entity - body_count
    uint64_t shots_begun, shots_ended;  // shots take the slots in turn, and free them in turn
    ARRAY(uint32_t) vacated;            // the slots that the last update freed
    EntityStates moved;                 // scratch
} Mirror;

/// All bodies fly alike, and share one block, which then stays in cache.
static inline uint32_t flight_index(uint32_t block) {
    return block < FIRST_BODY_SLOT / LANES ? block : FIRST_BODY_SLOT / LANES;
}

/// The game has at most MAX_BODIES bodies.
void mirror_create(Mirror *mirror, const Game *game);
void mirror_destroy(Mirror *mirror);

/// Call it after every step of the game.
void mirror_update(Mirror *mirror, Game *game);

/// NO_SLOT for a shot that goes unseen. The entity was there at the last update.
uint32_t mirror_slot_of(const Mirror *mirror, EntityId id);

/// Call one of these for a player after each update. Cameras come in fits and starts, so the one
/// that others see follows the real one smoothly.
void mirror_follow_player(Mirror *mirror, uint32_t player, Pose camera);
void mirror_remove_player(Mirror *mirror, uint32_t player);
