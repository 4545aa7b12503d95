// The truth about every slot, gathered once a tick for all clients.
#pragma once

#include "common/protocol/motion.h"
#include "common/protocol/slots.h"
#include "server/game/game.h"

/// Slots are compared a block at a time, one to a lane of the CPU's vectors.
enum { LANES = 8 };

/// Ticks for which poses are kept.
enum { HISTORY = 6 };

typedef struct {
    float x[LANES], y[LANES], z[LANES];
} Vec3Lanes;

typedef struct {
    Vec3Lanes position;
    float x[LANES], y[LANES], z[LANES], w[LANES];
} PoseLanes;

static inline Vec3 lanes_vec3(const Vec3Lanes *lanes, uint32_t lane) {
    return vec3(lanes->x[lane], lanes->y[lane], lanes->z[lane]);
}

static inline void lanes_set_vec3(Vec3Lanes *lanes, uint32_t lane, Vec3 v) {
    lanes->x[lane] = v.x;
    lanes->y[lane] = v.y;
    lanes->z[lane] = v.z;
}

static inline Pose lanes_pose(const PoseLanes *lanes, uint32_t lane) {
    return (Pose){lanes_vec3(&lanes->position, lane),
                  {lanes->x[lane], lanes->y[lane], lanes->z[lane], lanes->w[lane]}};
}

static inline void lanes_set_pose(PoseLanes *lanes, uint32_t lane, Pose pose) {
    lanes_set_vec3(&lanes->position, lane, pose.position);
    lanes->x[lane] = pose.orientation.x;
    lanes->y[lane] = pose.orientation.y;
    lanes->z[lane] = pose.orientation.z;
    lanes->w[lane] = pose.orientation.w;
}

typedef struct {
    float presence[LANES];    // 1 or 0
    uint32_t changed[LANES];  // the low bits of the tick
    Vec3Lanes acceleration;   // this and the rest are from the slots' Traits
    float drag[LANES], horizon[LANES], reach[LANES];
} TruthBlock;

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
    Truth *truths;       // by slot
    TruthBlock *blocks;  // by slot / LANES
    PoseLanes
        *poses[HISTORY];   // by tick % HISTORY, then by block; a thing that is gone keeps its last
    uint32_t *revisions;   // by block: the value of `revision` when it last changed, or 0
    uint32_t revision;     // counts the updates, and is never 0
    Look *looks;           // by slot - FIRST_BODY_SLOT
    ShotSlot *shots;       // by slot - FIRST_SHOT_SLOT
    uint32_t *shot_slots;  // by entity - body_count
    uint64_t shots_begun, shots_ended;  // shots take the slots in turn, and free them in turn
    ARRAY(uint32_t) vacated;            // the slots that the last update freed
    EntityStates moved;                 // scratch
} Mirror;

/// The game has at most MAX_BODIES bodies.
void mirror_create(Mirror *mirror, const Game *game);
void mirror_destroy(Mirror *mirror);

/// Call it after every step of the game.
void mirror_update(Mirror *mirror, Game *game);

/// Call one of these for a player after each update. Cameras come in fits and starts, so the one
/// that others see follows the real one smoothly.
void mirror_follow_player(Mirror *mirror, uint32_t player, Pose camera);
void mirror_remove_player(Mirror *mirror, uint32_t player);
