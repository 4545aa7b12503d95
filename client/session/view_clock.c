#include "client/session/view_clock.h"

#include <math.h>
#include <stdbool.h>

// In ticks. The longest delay is what KEPT_STATES can cover, at an update every other tick.
#define BASE_DELAY 5.5        // time for corrections to blend in, of which jitter may take a part
#define SATURATION_DELAY 2.2  // more of it, when they are few and large
#define LEAST_HEADROOM 3.5    // what is left for them in any case
#define MAX_DELAY 14.0
#define DELAY_PER_JITTER 2.0
#define MAX_SAMPLE 12.0  // an update that is farther off than this is left out of the average
#define MAX_RUN_ON 60.0  // past the newest update, after which the view waits

// In seconds.
#define ARRIVAL_MEMORY 0.6
#define JITTER_MEMORY 1.5
#define STEERING_TIME 0.5
#define PATIENCE 0.5  // with updates that are all far off, before believing them

enum { FIRST_SAMPLES = 8 };

static double clamp(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

static double line_tick(const TickLine *line, Nanoseconds now) {
    return line->tick + (now > line->at ? line->rate * time_to_seconds(now - line->at) : 0);
}

ViewClock view_clock_start(int64_t tick, Nanoseconds now) {
    return (ViewClock){.arrivals = {(double)tick, now, TICKS_PER_SECOND},
                       .view = {fmax((double)tick - BASE_DELAY, 0), now, TICKS_PER_SECOND},
                       .delay = BASE_DELAY,
                       .newest_tick = tick,
                       .limit = (double)tick + MAX_RUN_ON};
}

/// Whether an update is so far from its expected time that the average should start again. One
/// cannot come before it is sent, so an early one is proof. Late ones must keep it up for a while.
static bool is_new_timeline(ViewClock *clock, double early, double seconds) {
    clock->late_for = early < -MAX_SAMPLE ? clock->late_for + seconds : 0;
    return early > MAX_SAMPLE || clock->late_for > PATIENCE;
}

// Samples are weighed by the time between them, so a backlog that is read at once counts as one.
void view_clock_observe(ViewClock *clock, int64_t tick, double pace, double saturation,
                        Nanoseconds now) {
    double expected = line_tick(&clock->arrivals, now), early = (double)tick - expected;
    double seconds = clamp(time_to_seconds(now - clock->arrivals.at), 0, 0.2);
    double weight = seconds / ARRIVAL_MEMORY;
    if (clock->samples < FIRST_SAMPLES) weight = fmax(weight, 1.0 / (++clock->samples + 1));

    if (is_new_timeline(clock, early, seconds)) {
        expected = (double)tick;
    } else if (early >= -MAX_SAMPLE) {
        expected += weight * early;
        clock->jitter += seconds / JITTER_MEMORY * (fabs(early) - clock->jitter);
    }
    clock->arrivals = (TickLine){expected, now, pace * TICKS_PER_SECOND};
    clock->saturation += seconds / JITTER_MEMORY * (saturation - clock->saturation);
    clock->delay = clamp(LEAST_HEADROOM + DELAY_PER_JITTER * clock->jitter,
                         BASE_DELAY + SATURATION_DELAY * clock->saturation, MAX_DELAY);
    if (tick > clock->newest_tick) clock->newest_tick = tick;
}

void view_clock_steer(ViewClock *clock, Nanoseconds now) {
    if (now < clock->view.at) return;
    double tick = view_clock_tick(clock, now);
    double behind = line_tick(&clock->arrivals, now) - clock->delay - tick;
    double rate = fmax(clock->arrivals.rate + behind / STEERING_TIME, 0);
    clock->view = (TickLine){tick, now, rate};
    clock->limit = (double)clock->newest_tick + MAX_RUN_ON;
}

double view_clock_tick(const ViewClock *clock, Nanoseconds now) {
    return fmin(line_tick(&clock->view, now), clock->limit);
}
