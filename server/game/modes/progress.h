// How far a round has come, in a form that a restarted server can resume.
#pragma once

#include "server/game/modes/referee.h"

typedef struct {
    Scorers scorers;
    bool is_over;  // the next round is due; only the scorers' wins are then of use

    SavedFalls falls;
    bool has_reached_goal;
    uint32_t shots, par;  // in Par, as is the layout
    uint64_t layout;
    uint32_t ticks_left;  // in Versus
} RoundProgress;

/// The caller frees it.
RoundProgress progress_take(const Referee *referee, const Game *game);

/// Call it after referee_begin, in the same mode. `game` is the world as it was when the progress
/// was taken, or a fresh one if the round was over.
void progress_restore(const RoundProgress *progress, Referee *referee, const Game *game);

void progress_free(RoundProgress *progress);
