// Sounds that signal something, and which of them a round calls for. It does no I/O.
#pragma once

#include "common/protocol/round.h"

/// Signals to the player, which have no place in the world.
typedef enum {
    CUE_COUNTDOWN,  // each second before a round
    CUE_ROUND_START,
    CUE_ROUND_OVER,
    CUE_CHAT,
    CUE_REFUSED,  // a shot
    CUE_COUNT
} Cue;

/// All zeroes is the start of a game.
typedef struct {
    RoundPhase phase;
    int64_t seconds_left;
} Cues;

/// Call it every frame, with the view's tick. Returns CUE_COUNT when none is due.
Cue cues_update(Cues *cues, const Round *round, double tick);
