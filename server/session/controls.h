// A player's camera and trigger. The server believes neither without checking.
#pragma once

#include "common/protocol/messages.h"
#include "server/game/game.h"

typedef struct {
    ShotType type;
    Pose camera;
    Verdict verdict;  // so far: the world may yet have no room
} PendingFire;

typedef struct {
    Pose camera;  // as near to the claimed one as the speed limit allows
    bool has_camera;
    Bucket travel;    // of metres
    Bucket cooldown;  // of seconds

    PendingFire pending[MAX_PENDING_FIRES];  // by the number of the command
    int64_t next_verdict, next_fire;         // the numbers that `pending` holds
    uint32_t verdicts;                       // as in an Update
} Controls;

Controls controls_start(Pose camera, int64_t first_fire, Nanoseconds now);

/// Takes the camera, and each fire command once. Inputs must come in order, but may be missing.
void controls_receive(Controls *controls, const Input *input, Nanoseconds now);

/// Gives verdicts on pending commands, up to the first that is to be fired, and returns whether
/// there is one. One a tick is enough, and keeps a backlog from starting inside each other.
bool controls_take_firing(Controls *controls, bool world_has_room, Firing *firing);
