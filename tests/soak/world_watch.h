// The checks on the server's world: finite state, a ground that holds, and the ledger of energy.
#pragma once

#include "server/game/game.h"
#include "tests/soak/findings.h"

/// An entity as the last step left it.
typedef struct {
    Vec3 position, velocity, acceleration;
    Vec3 kick;  // what blasts added to the velocity as the step ended, until that is counted
    double mass;
    double drag;       // the share of kinetic energy that damping takes in half a step
    uint64_t changed;  // the tick at which it last moved or was removed
} Watched;

/// All zeroes, before the first world.
typedef struct {
    ARRAY(Watched) entities;  // by id
    EntityStates moved;       // in the last step
    uint64_t shot_seen;       // the last tick at which there was a shot
    tp_totals totals;
    double gain, allowance;  // J: what the last step made from nothing, and what it might have
} WorldWatch;

/// Begins on a game that has just been made from `scene`.
void world_watch_start(WorldWatch *watch, const Game *game, const Scene *scene);

/// Call it after each step.
void world_watch_step(WorldWatch *watch, Game *game, Findings *findings);

void world_watch_free(WorldWatch *watch);

/// The physics flushes a NaN to zero, which leaves an orientation of no length.
static inline bool pose_is_finite(Pose pose) {
    return vec3_is_finite(pose.position)
           && fabsf(quat_dot(pose.orientation, pose.orientation) - 1) < 0.01f;
}
