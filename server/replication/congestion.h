// How much of its cap a client's link can really carry. Loss alone is no sign of congestion, since
// a radio link loses packets at any rate, and neither is delay alone, since routes change.
#pragma once

#include <stdbool.h>

#include "common/protocol/time.h"

typedef struct {
    double share;            // of the cap
    Nanoseconds round_trip;  // smoothed; 0 until it is measured

    // The least round trips of this period and the last stand for the link when it is empty.
    Nanoseconds least[2], period_began;

    uint32_t arrived, lost;  // updates, since `judged_at`
    Nanoseconds judged_at, judged_round_trip;
    double growth;  // of the share, at the last judgement
} Congestion;

Congestion congestion_start(Nanoseconds now);
void congestion_note_round_trip(Congestion *congestion, Nanoseconds sample, Nanoseconds now);
void congestion_note_update(Congestion *congestion, bool has_arrived, Nanoseconds now);
