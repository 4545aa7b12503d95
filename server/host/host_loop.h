// A hosted world's ticks, in real time.
#pragma once

#include "common/base/durations.h"
#include "common/io/transport.h"
#include "server/app/trace.h"
#include "server/session/sessions.h"

/// The caller creates and destroys the first four, and leaves the rest zero.
typedef struct {
    Game game;
    Trace trace;
    Transport *transport;
    Sessions *sessions;

    Durations ticks, steps, replication;
    bool has_failed;  // something went wrong that was logged, and did not stop the game
} Host;

/// Returns when a stop is requested.
void host_run(Host *host);
