// Which signal the course of a round calls for. It is free of I/O.
#pragma once

#include "client/audio/sound.h"
#include "common/protocol/round.h"

/// All zeroes is the start of a game.
typedef struct {
    RoundPhase phase;
    int64_t seconds_left;
} Cues;

/// Call it every frame, with the view's tick. Returns CUE_COUNT when none is due.
Cue cues_update(Cues *cues, const Round *round, double tick);
