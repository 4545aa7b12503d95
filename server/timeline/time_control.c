#include "server/timeline/time_control.h"

static uint64_t clamp(uint64_t value, uint64_t low, uint64_t high) {
    return value < low ? low : value > high ? high : value;
}

static uint32_t slowness_of(const TimeControl *control) {
    return control->slowness > 0 ? control->slowness : 1;
}

/// A pause shows the world as it is, and not part of the way there.
static void pause_now(TimeControl *control) {
    control->is_paused = true;
    control->waits = 0;
}

static void seek_to(TimeControl *control, uint64_t goal, LabTime time) {
    pause_now(control);
    control->goal = goal;
    control->is_seeking = goal != time.tick;
}

static void step(TimeControl *control, int64_t ticks, LabTime time, uint32_t beyond) {
    int64_t goal = (int64_t)(control->is_seeking ? control->goal : time.tick) + ticks;
    seek_to(control, clamp(goal > 0 ? (uint64_t)goal : 0, time.first, time.last + beyond), time);
}

static void slow(TimeControl *control, uint32_t asked) {
    uint32_t slowness = (uint32_t)clamp(asked, 1, MAX_SLOWNESS);
    control->waits = control->waits * slowness / slowness_of(control);
    control->slowness = slowness;
}

void time_control_request(TimeControl *control, const LabRequest *request, LabTime time,
                          uint32_t beyond) {
    switch (request->kind) {
    case LAB_PAUSE: pause_now(control); break;
    case LAB_PLAY: control->is_paused = false; break;
    case LAB_STEP: step(control, request->ticks, time, beyond); break;
    case LAB_SEEK: seek_to(control, clamp(request->tick, time.first, time.last), time); break;
    case LAB_SLOW: slow(control, request->slowness); break;
    default: break;
    }
}

bool time_control_tick(TimeControl *control) {
    if (control->is_paused || control->is_seeking) return false;
    bool is_due = control->waits == 0;
    control->waits = (is_due ? slowness_of(control) : control->waits) - 1;
    return is_due;
}

void time_control_fill_result(const TimeControl *control, TickResult *tick_result) {
    float slowness = (float)slowness_of(control);
    tick_result->speed = control->is_paused || control->is_seeking ? 0 : 1 / slowness;
    tick_result->fraction = 1 - (float)control->waits / slowness;
}

void time_control_fill_status(const TimeControl *control, LabStatus *status) {
    status->is_paused = control->is_paused;
    status->is_seeking = control->is_seeking;
    status->slowness = slowness_of(control) > 1 ? control->slowness : 0;
}
