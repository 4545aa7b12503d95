// Validates what a player's inputs claim: the camera's speed, and each shot's place and cooldown.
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
} InputValidator;

InputValidator validator_start(Pose camera, int64_t first_fire, Nanoseconds now);

/// Takes the camera, and each fire command once. Inputs must come in order, but may be missing.
void validator_receive(InputValidator *validator, const ClientInput *input,
                       const ShotTunings *tunings, Nanoseconds now);

/// Gives verdicts on pending commands, up to the first that is to be fired, and returns whether
/// there is one. One a tick is enough, and keeps a backlog from starting inside each other.
bool validator_take_firing(InputValidator *validator, bool may_fire, Firing *firing);
