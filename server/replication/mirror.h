// The truth about every slot, gathered once a tick for all clients.
#pragma once

#include "common/protocol/lanes.h"
#include "common/protocol/messages.h"
#include "server/game/tick_result.h"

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
    MotionState motion;
    Traits traits;
} Truth;

/// What is in a slot that is reused.
typedef struct {
    EntityId entity;        // if the slot's motion is not MOTION_GONE
    uint64_t vacated_tick;  // what was sent before this was about an earlier occupant
} Tenancy;

typedef struct {
    Tenancy tenancy;
    Shot shot;
    uint64_t birth_tick;  // on the mirror's clock, where the shot's own is on the game's
} ShotSlot;

/// One thing's way through the last step.
typedef struct {
    uint32_t slot;
    Pose from;
    MotionState to;
} Glide;

typedef struct {
    uint64_t tick;       // the host's, which starts as the game's and never stops
    uint64_t game_tick;  // as last shown
    WorldInfo world;     // as it began: both sides predict by its gravity, whatever the laws become
    uint32_t block_count;
    Truth *truths;              // by slot
    TruthBlock *blocks;         // by slot / LANES
    FlightBlock *flights;       // by flight_index
    PoseLanes *poses[HISTORY];  // by tick % HISTORY, then by block
    uint32_t *revisions;        // by block: the value of `revision` when it last changed, or 0
    uint32_t revision;          // counts the updates, and is never 0
    ShapeDesc *looks;           // by slot - FIRST_BODY_SLOT
    EntityStates moved;         // by the last step, with those that it spawned

    // Who has which slot: tenants.c.
    ShotSlot *shots;               // by slot - FIRST_SHOT_SLOT
    Tenancy props[MAX_PROPS];      // by slot - first_prop_slot
    ARRAY(uint32_t) tenant_slots;  // by entity - body_count
    uint32_t shots_begun, props_begun;
    ARRAY(uint32_t) vacated;  // the slots whose occupants the last update forgot

    // While time is slowed or stopped, the truths show part of a step: glides.c.
    bool is_gliding;
    ARRAY(Glide) glides;
    float speed, fraction;  // as last shown; the speed is negative when the glides are new
} Mirror;

/// All bodies fly alike, and share one block, which then stays in cache.
static inline uint32_t flight_index(uint32_t block) {
    return block < FIRST_BODY_SLOT / LANES ? block : FIRST_BODY_SLOT / LANES;
}

static inline uint32_t first_prop_slot(const Mirror *mirror) {
    return FIRST_BODY_SLOT + mirror->world.body_count;
}

/// How long ago `tick` was, as far as a message can say.
static inline uint32_t mirror_age_of(const Mirror *mirror, uint64_t tick) {
    return mirror->tick - tick < MAX_AGE_TICKS ? (uint32_t)(mirror->tick - tick) : MAX_AGE_TICKS;
}

/// The game has at most MAX_BODIES bodies.
void mirror_create(Mirror *mirror, const Game *game);
void mirror_destroy(Mirror *mirror);

/// Each tick takes these two. Between them, the truths are as the game's were at the last showing.
void mirror_begin_tick(Mirror *mirror, const TickResult *tick_result);
void mirror_update(Mirror *mirror, const TickResult *tick_result);

/// Call one of these for a player after each update. Cameras come in fits and starts, so the one
/// that others see follows the real one smoothly.
void mirror_follow_player(Mirror *mirror, uint32_t player, Pose camera);
void mirror_remove_player(Mirror *mirror, uint32_t player);
