// How the link to the server has fared in the last ten seconds.
#pragma once

#include "common/protocol/time.h"

enum { LINK_SAMPLES = 50 };

#define LINK_SAMPLE_INTERVAL (200 * MILLISECOND)

typedef struct {
    float down_kbit_s, up_kbit_s;  // of the session's messages, with every header
    float loss;                    // these three are as in ClientStats
    float round_trip, view_delay;
} LinkSample;

/// All zeroes but for `began_at` is the start.
typedef struct {
    LinkSample samples[LINK_SAMPLES];  // oldest first
    uint32_t count;
    uint32_t cap_kbit_s;  // the server's, on what it sends; 0 until the player is let in

    Nanoseconds began_at;  // the sample that is being gathered
    uint64_t bytes_down, bytes_up;
} LinkHistory;

/// Adds the samples that are due by `now`, with the loss and the delays of `state`.
void link_history_advance(LinkHistory *history, LinkSample state, Nanoseconds now);
