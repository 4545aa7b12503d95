// Keeps a list of the servers on the LAN. No call blocks.
#pragma once

#include "common/net/discovery/server_list.h"
#include "common/net/discovery/targets.h"

/// The variable of the environment in which a player names where to look.
#define LAN_VARIABLE "TOPPLE_LAN"

typedef struct Finder Finder;

/// Looks where LAN_VARIABLE says: at IPv4 addresses with commas between, each with a :PORT or else
/// on LAN_PORT_COUNT ports. If that is unset or empty, it BROADCASTS on every interface, and asks
/// loopback. Returns NULL on failure. Nothing is sent before the first update.
Finder *finder_open(Error *error);

/// Accepts NULL.
void finder_close(Finder *finder);

/// Takes the replies that have come, and asks again once a second. Call it each frame while the
/// list shows.
void finder_update(Finder *finder, Nanoseconds now);

/// In the order in which they were found, so that rows stay put. Valid until the next update.
const FoundServer *finder_servers(const Finder *finder, size_t *count);
