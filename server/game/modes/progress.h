// How far a round has come, in a form that another server can go on from. Bodies are numbered as in
// a scene of the world as it is now: the living ones, in the order of their ids.
#pragma once

#include "server/game/modes/referee.h"

/// A body that a player has disturbed.
typedef struct {
    uint32_t body;
    Culprit culprit;
    bool has_fallen;
    Pose home;  // where it stood, unless it has fallen
} Claim;

typedef struct {
    Contenders contenders;
    bool is_over;  // the next round is due; only the contenders' wins are then of use

    ARRAY(Claim) claims;
    uint32_t first_prop;  // the bodies from here on were spawned, and never count
    uint32_t fallen;      // with those that have left the world
    bool has_reached_goal;
    uint32_t shots, par;  // in Par, as is the layout
    uint64_t layout;
    uint32_t ticks_left;  // in Versus
} RoundProgress;

/// The caller frees it.
RoundProgress progress_take(const Referee *referee, const Game *game);

/// Call it after referee_begin, in the same mode. `game` is the world as it was when the progress
/// was taken, or a fresh one if the round was over. Claims on bodies that it lacks are ignored.
void progress_restore(const RoundProgress *progress, Referee *referee, const Game *game);

void progress_free(RoundProgress *progress);
