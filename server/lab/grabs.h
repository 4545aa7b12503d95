// Which body each player holds. The point that was grabbed keeps its place in the player's view.
#pragma once

#include "server/timeline/live.h"

typedef struct {
    bool is_holding;
    Grip grip;
    uint32_t generation;  // tells the body from a later one with its id
    Vec3 offset;          // of the target, in the camera's axes
} Grab;

/// All zeroes holds nothing. Players are below MAX_PLAYERS.
typedef struct {
    uint32_t count;  // of those that hold something
    Grab items[MAX_PLAYERS];
} Grabs;

/// `point` is in the axes of a body that is in the world. It replaces what the player held.
void grabs_take(Grabs *grabs, uint32_t player, const Game *game, EntityId id, Vec3 point,
                Pose camera);

/// These two do nothing for a player who holds nothing.
void grabs_move(Grabs *grabs, uint32_t player, Pose camera);
void grabs_release(Grabs *grabs, uint32_t player);

/// Submits this tick's command for each held body, and lets go of any that has left the world.
void grabs_pull(Grabs *grabs, LiveTimeline *live);
