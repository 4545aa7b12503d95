// The world as a player sees it at one moment.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/protocol/shots.h"
#include "common/protocol/world.h"

typedef struct {
    uint32_t id;  // its index in the scene
    Pose pose;
    Look look;
} ViewBody;

typedef struct {
    uint32_t id;  // the same for as long as the shot lasts, and not soon reused
    ShotType type;
    Vec3 position;
    bool is_own;
} ViewShot;

typedef struct {
    uint32_t id;  // below MAX_PLAYERS
    Pose camera;
} ViewPlayer;

/// Holds what has arrived so far. `players` leaves out the viewer.
typedef struct {
    double tick;  // of the server's world, with a fraction
    const ViewBody *bodies;
    size_t body_count;
    const ViewShot *shots;
    size_t shot_count;
    const ViewPlayer *players;
    size_t player_count;
} View;
