// Experiments on a live game: changing its settings, spawning, deleting and dragging bodies, and
// firing the last shot again. Each becomes commands on the game's timeline, and is asked for there:
//
//     timeline_request(&lab.live.timeline, &action, &refusal);
#pragma once

#include "server/timeline/live.h"

/// kg/m^3: about that of the built-in scenes' bricks, which a pistol can topple.
#define PROP_DENSITY 2.0f

/// The body that a player holds. The point that was grabbed keeps its place in their view.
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

/// Others use the first field, and move and release the grabs.
typedef struct {
    LiveTimeline live;
    Grabs grabs;

    uint32_t changes;  // that were asked for since the last step
    bool has_shot;
    Firing last_shot;
    uint64_t last_shot_tick;  // of LabTime
} Lab;

/// Borrows a game that has not stepped. Neither may move.
void lab_create(Lab *lab, Game *game, LiveOptions options);

/// Accepts all zeroes.
void lab_destroy(Lab *lab);

/// These two do nothing for a player who holds nothing.
void grabs_move(Grabs *grabs, uint32_t player, Pose camera);
void grabs_release(Grabs *grabs, uint32_t player);
