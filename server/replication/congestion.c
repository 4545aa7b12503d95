#include "server/replication/congestion.h"

#include <math.h>

#define PERIOD (30 * SECOND)
#define JUDGING_INTERVAL SECOND
#define QUEUE_DELAY (60 * MILLISECOND)  // above the least round trip
#define HEAVY_LOSS 0.1
#define MIN_SHARE 0.1
#define MIN_GROWTH 0.04
#define RISING_DELAY (20 * MILLISECOND)  // from one judgement to the next

Congestion congestion_start(Nanoseconds now) {
    return (Congestion){
        .share = 1, .least = {INT64_MAX, INT64_MAX}, .period_began = now, .judged_at = now};
}

void congestion_note_round_trip(Congestion *congestion, Nanoseconds sample, Nanoseconds now) {
    congestion->round_trip += (sample - congestion->round_trip) / (congestion->round_trip ? 8 : 1);
    if (now - congestion->period_began > PERIOD) {
        congestion->period_began = now;
        congestion->least[1] = congestion->least[0];
        congestion->least[0] = INT64_MAX;
    }
    // The smoothed figure, or one lucky packet on a jittery link would make all others look late.
    if (congestion->round_trip < congestion->least[0])
        congestion->least[0] = congestion->round_trip;
}

static bool is_congested(const Congestion *congestion) {
    const Nanoseconds *least = congestion->least;
    Nanoseconds queued = congestion->round_trip - (least[0] < least[1] ? least[0] : least[1]);
    return queued > QUEUE_DELAY
           && congestion->lost > HEAVY_LOSS * (congestion->arrived + congestion->lost);
}

/// Doubles for as long as the link takes more without delaying it. At the least growth alone, a bad
/// spell would slow a sound link for another 40 s.
static double next_growth(const Congestion *congestion) {
    if (congestion->round_trip - congestion->judged_round_trip > RISING_DELAY) return MIN_GROWTH;
    return fmin(fmax(2 * congestion->growth, MIN_GROWTH), 1);
}

void congestion_note_update(Congestion *congestion, bool has_arrived, Nanoseconds now) {
    congestion->arrived += has_arrived;
    congestion->lost += !has_arrived;
    if (now - congestion->judged_at < JUDGING_INTERVAL) return;
    congestion->growth = is_congested(congestion) ? -0.3 : next_growth(congestion);
    congestion->share = fmin(fmax(congestion->share * (1 + congestion->growth), MIN_SHARE), 1);
    congestion->judged_round_trip = congestion->round_trip;
    congestion->arrived = congestion->lost = 0;
    congestion->judged_at = now;
}
