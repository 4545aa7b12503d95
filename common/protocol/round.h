// How a game stands, as its players are told. The server alone rules on it.
#pragma once

#include <stdint.h>

typedef enum { MODE_SANDBOX, MODE_PAR, MODE_VERSUS, MODE_COUNT } Mode;

/// "sandbox", "par" or "versus".
static inline const char *mode_name(Mode mode) {
    return (const char *const[MODE_COUNT]){"sandbox", "par", "versus"}[mode];
}

/// Shots are fired only while a round is being played.
typedef enum { PHASE_PLAYING, PHASE_COUNTDOWN, PHASE_OVER, PHASE_COUNT } RoundPhase;

enum { MAX_ROUND_COUNT = (1 << 20) - 1 };  // of each count here, and of a score

/// All zeroes is a sandbox.
typedef struct {
    Mode mode;
    RoundPhase phase;
    uint64_t phase_ends_at;     // the game's tick, or in a note the host's; 0 when no clock runs
    uint32_t fallen, goal;      // bodies that are down, and how many end the round
    uint32_t shots, par, best;  // in Par: fired by all, to beat, and the fewest so far or 0
} Round;
