// How a game's clock runs against the host's: paused, slowed, or on its way to a tick. On each of
// the host's ticks, its timeline either works towards `goal` and clears `is_seeking` when it
// is there, or else steps if time_control_tick says so.
#pragma once

#include "server/game/tick_result.h"

/// All zeroes runs at full speed. Others read the first four fields.
typedef struct {
    bool is_paused;
    bool is_seeking;    // that comes first, whether it is paused or not
    uint64_t goal;      // a tick of LabTime
    uint32_t slowness;  // 0 stands for 1
    uint32_t waits;     // host ticks until all of the last step has been shown
} TimeControl;

static inline bool lab_request_is_about_time(LabRequestKind kind) {
    return kind <= LAB_SLOW;
}

/// Takes a request about time. A goal stays within `time`, but LAB_STEP may pass its end by
/// `beyond` ticks. Steps that are asked for on the way add up.
void time_control_request(TimeControl *control, const LabRequest *request, LabTime time,
                          uint32_t beyond);

/// Whether the world should step on this tick of the host.
bool time_control_tick(TimeControl *control);

/// Fills in the speed and the fraction.
void time_control_fill_result(const TimeControl *control, TickResult *tick_result);

/// Fills in whether it is paused or seeking, and the slowness.
void time_control_fill_status(const TimeControl *control, LabStatus *status);
