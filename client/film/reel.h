// Runs `topple-server reel`, and gives the view at any moment between the ticks that it writes.
#pragma once

#include "client/session/view.h"
#include "common/base/array.h"
#include "common/io/child.h"
#include "common/protocol/tick_feed.h"

typedef struct {
    const char *source;  // a scene or a recording
    uint64_t first_tick;
    double shots_per_second;  // to fire at a scene; 0 for none
} ReelOrder;

typedef struct {
    FeedTick head;
    ARRAY(FeedBody) bodies;
    ARRAY(FeedShot) shots;
    Impact impacts[MAX_IMPACTS];
} ReelFrame;

/// All zeroes is none.
typedef struct {
    uint64_t last_tick;  // or FEED_ENDLESS
    ReelFrame now;       // after the first reel_advance
    ExitStatus failure;  // once a call has failed

    Child server;
    bool has_server;
    ReelFrame next;
    ARRAY(ViewBody) bodies;
    ARRAY(ViewShot) shots;
} Reel;

/// Close it whether this fails or not. The errors here are mostly the server's own.
bool reel_open(Reel *reel, const ReelOrder *order, Error *error);
void reel_close(Reel *reel);

/// Moves `now` on, which must not be the last tick.
bool reel_advance(Reel *reel, Error *error);

/// The world at `fraction` of the way from `now` to the next tick. Valid until the next call.
View reel_view(Reel *reel, float fraction);
