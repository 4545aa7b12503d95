// The clock that a client draws by. It trails the updates as they arrive, by enough to cover their
// jitter, and it is only ever steered: it neither jumps nor runs backwards.
#pragma once

#include "common/protocol/time.h"

/// A tick that advances evenly.
typedef struct {
    double tick;
    Nanoseconds at;
    double rate;  // ticks per second
} TickLine;

typedef struct {
    TickLine arrivals;  // the tick of an update that would arrive now, on average
    TickLine view;
    double limit;       // the tick at which the view waits for news
    double jitter;      // ticks: the mean distance of updates from `arrivals`
    double saturation;  // the recent mean
    double delay;       // ticks by which the view aims to trail `arrivals`
    int64_t newest_tick;
    uint32_t samples;  // counted only while they are few
    double late_for;   // s during which every update has been very late
} ViewClock;

ViewClock view_clock_start(int64_t tick, Nanoseconds now);

/// An update of `tick` has arrived, from a server that runs at `pace` of the full rate.
/// `saturation` is from 0 to 1, as the server has more to say than the cap can carry.
void view_clock_observe(ViewClock *clock, int64_t tick, double pace, double saturation,
                        Nanoseconds now);

void view_clock_steer(ViewClock *clock, Nanoseconds now);

double view_clock_tick(const ViewClock *clock, Nanoseconds now);
