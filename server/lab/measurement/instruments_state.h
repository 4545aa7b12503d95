// What the reporters read. Between two showings nothing here changes but `ration_used`.
#pragma once

#include <stdatomic.h>

#include "server/lab/measurement/accounts.h"
#include "server/lab/measurement/gathering.h"
#include "server/lab/measurement/inspector.h"

/// Sightings that all the reporters together may begin to rank in one tick. The others wait.
enum { RANKED_PER_TICK = 100000 };

/// Ticks after which what has not changed is said again, in case it was lost.
enum { REPEAT_TICKS = 15 };

/// Times are by `now`.
struct Instruments {
    int64_t now;  // counts the showings
    LabTime time;
    int64_t changed_at;  // when the world last did, or went unwatched
    bool is_still;       // it is paused, or nothing moved in its last step
    bool has_moved;      // in its last step

    Gathering gathering;
    int64_t gathered_at;
    int64_t survey_interval;  // ticks from one gathering to the next, while the world changes
    uint64_t survey_tick;     // of LabTime
    atomic_size_t ration_used;

    Inspector inspector;
    int64_t inspected_at;

    Accounts accounts;
};

/// Whether what was gathered is likely to stay true, and is worth telling in full.
static inline bool instruments_survey_lasts(const Instruments *instruments) {
    return instruments->is_still && instruments->gathered_at >= instruments->changed_at;
}
