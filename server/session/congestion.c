#include "server/session/congestion.h"

#include <math.h>

#define PERIOD (30 * SECOND)
#define JUDGING_INTERVAL SECOND
#define QUEUE_DELAY (60 * MILLISECOND)  // above the least round trip
#define HEAVY_LOSS 0.1
#define MIN_SHARE 0.1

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

void congestion_note_update(Congestion *congestion, bool has_arrived, Nanoseconds now) {
    congestion->arrived += has_arrived;
    congestion->lost += !has_arrived;
    if (now - congestion->judged_at < JUDGING_INTERVAL) return;
    congestion->share = is_congested(congestion) ? fmax(congestion->share * 0.7, MIN_SHARE)
                                                 : fmin(congestion->share * 1.04 + 0.005, 1);
    congestion->arrived = congestion->lost = 0;
    congestion->judged_at = now;
}
