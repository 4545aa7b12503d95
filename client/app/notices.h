// What the player should know of the server: that it refused a shot, has stalled or is slow.
#pragma once

#include "client/session/session.h"

/// All zeroes is the start of a game.
typedef struct {
    uint64_t shots_refused;
    const char *refusal;  // the last
    Nanoseconds refusal_shown_until;
    double view_tick;
    Nanoseconds view_moved_at;
    char text[160];  // for the title, each notice followed by " | "; empty when all is well
} Notices;

/// Call it every frame. Returns true for a refusal to log: one that is not being shown already.
bool notices_update(Notices *notices, ClientStats stats, double view_tick, Nanoseconds now);
