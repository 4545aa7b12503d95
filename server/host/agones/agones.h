// A server's life in an Agones fleet: ready, allocated while in use, and then shut down. A thread
// of its own tells the sidecar, and tries again until it is heard, so that no tick waits.
#pragma once

#include <stdint.h>

#include "common/base/error.h"
#include "common/protocol/time.h"

#define AGONES_PORT_VARIABLE "AGONES_SDK_HTTP_PORT"
#define DEFAULT_GRACE_SECONDS 10  // longer than a client's longest pause between tries to rejoin

typedef struct {
    uint16_t port;  // the sidecar's, or 0 outside Agones
    double grace;   // s for which a server that has been used may be empty
} AgonesConfig;

typedef struct Agones Agones;

/// Reads the environment, and leaves `port` alone if it has none. A failure is bad input.
bool agones_read_port(uint16_t *port, Error *error);

/// The sidecar hears nothing before the first tick. A failure gives NULL.
Agones *agones_start(AgonesConfig config, Error *error);

/// Call it after each tick, with numbers that leave out the server's own bots. Returns false when
/// the server has been empty for long enough, and should stop.
bool agones_tick(Agones *agones, uint32_t players, uint32_t capacity, Nanoseconds now);

/// Reports the shutdown, in 2 s at most, and frees `agones`, which may be NULL.
void agones_stop(Agones *agones);
