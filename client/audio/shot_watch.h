// Notices, from one view to the next, which shots have just been fired.
#pragma once

#include "client/session/view.h"
#include "common/base/array.h"

typedef ARRAY(uint32_t) ShotIds;

/// All zeroes has seen nothing.
typedef struct {
    ShotIds known, seen;  // sorted: of the last view, and of the one at hand
    bool is_watching;
    double first_tick, last_tick;
    ARRAY(ViewShot) fired;  // what the last update found
} ShotWatch;

/// Others' shots that are already in flight when a world arrives, or after a stall, do not count.
/// `view` is NULL outside a world.
void shot_watch_update(ShotWatch *watch, const View *view);

void shot_watch_free(ShotWatch *watch);
