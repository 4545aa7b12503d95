// The physics' counters of shortfalls, tick by tick, to tell which of them rose lately.
#pragma once

#include "common/protocol/readings.h"
#include "server/game/game.h"

typedef struct {
    uint64_t tick;  // of LabTime
    uint64_t counts[TP_COUNTER_COUNT];
} CounterSample;

/// Oldest first, and as far back as a rewind needs. All zeroes is empty. The owner frees it.
typedef ARRAY(CounterSample) CounterHistory;

/// Notes the counters at `tick`, and returns what rose in the second before it. Where that second's
/// start was not noted, it counts from the last tick before that was, or from the world's first.
Shortfalls counter_history_update(CounterHistory *history, const Game *game, uint64_t tick);
