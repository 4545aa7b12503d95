#include "server/timeline/pace.h"

static uint64_t within(uint64_t value, uint64_t low, uint64_t high) {
    return value < low ? low : value > high ? high : value;
}

static uint32_t slowness_of(const Pace *pace) {
    return pace->slowness > 0 ? pace->slowness : 1;
}

/// A pause shows the world as it is, and not part of the way there.
static void hold(Pace *pace) {
    pace->is_paused = true;
    pace->waits = 0;
}

static void head_for(Pace *pace, uint64_t goal, LabTime time) {
    hold(pace);
    pace->goal = goal;
    pace->is_seeking = goal != time.tick;
}

static void step(Pace *pace, int64_t ticks, LabTime time, uint32_t beyond) {
    int64_t goal = (int64_t)(pace->is_seeking ? pace->goal : time.tick) + ticks;
    head_for(pace, within(goal > 0 ? (uint64_t)goal : 0, time.first, time.last + beyond), time);
}

static void slow(Pace *pace, uint32_t asked) {
    uint32_t slowness = (uint32_t)within(asked, 1, MAX_SLOWNESS);
    pace->waits = pace->waits * slowness / slowness_of(pace);
    pace->slowness = slowness;
}

void pace_obey(Pace *pace, const LabRequest *request, LabTime time, uint32_t beyond) {
    switch (request->kind) {
    case LAB_PAUSE: hold(pace); break;
    case LAB_PLAY: pace->is_paused = false; break;
    case LAB_STEP: step(pace, request->ticks, time, beyond); break;
    case LAB_SEEK: head_for(pace, within(request->tick, time.first, time.last), time); break;
    case LAB_SLOW: slow(pace, request->slowness); break;
    default: break;
    }
}

void pace_arrive(Pace *pace) {
    pace->is_seeking = false;
}

bool pace_tick(Pace *pace) {
    if (pace->is_paused || pace->is_seeking) return false;
    bool is_due = pace->waits == 0;
    pace->waits = (is_due ? slowness_of(pace) : pace->waits) - 1;
    return is_due;
}

void pace_show(const Pace *pace, TickResult *tick_result) {
    float slowness = (float)slowness_of(pace);
    tick_result->speed = pace->is_paused || pace->is_seeking ? 0 : 1 / slowness;
    tick_result->fraction = 1 - (float)pace->waits / slowness;
}

void pace_tell(const Pace *pace, LabStatus *status) {
    status->is_paused = pace->is_paused;
    status->is_seeking = pace->is_seeking;
    status->slowness = slowness_of(pace) > 1 ? pace->slowness : 0;
}
