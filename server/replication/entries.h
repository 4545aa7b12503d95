// Codes the chosen slots as the entries of an update: against which baseline, and how finely.
#pragma once

#include "server/replication/estimate.h"

/// The newest state of a slot that the client has acknowledged.
typedef struct {
    MotionState motion;  // MOTION_GONE when it has none
    uint32_t tick;       // its low bits
    uint8_t in_flight;
    // Later states that were given up, but that the client may keep all the same. KEPT_STATES
    // when it might even take one for the baseline.
    uint8_t given_up;
} Baseline;

/// Whom the entries are for.
typedef struct {
    const Baseline *baselines;  // by slot
    float threshold;            // as in Chooser
    uint32_t player;
    uint64_t first_tick;  // shots from before it are those of whoever had that player's id
} Recipient;

/// Fills in as many entries of `update` as its count says, one for each candidate, and gives their
/// motions as the client will decode them.
void entries_encode(const Recipient *recipient, const NetSnapshot *snapshot,
                    const Candidate *candidates, Update *update, MotionState decoded[MAX_ENTRIES]);
