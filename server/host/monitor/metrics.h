// /metrics and /healthz over HTTP, served by a thread of their own from a copy of the stats.
#pragma once

#include "common/net/address.h"
#include "server/host/monitor/stats.h"

typedef struct Metrics Metrics;

/// Reads [ADDRESS:]PORT, where the address is 127.0.0.1 unless it is given.
bool metrics_parse_address(const char *text, Address *address, Error *error);

/// A port of 0 is replaced with the free one that was picked. Returns NULL on failure.
Metrics *metrics_start(Address *address, const ServerStats *first, Error *error);

/// Never waits: while a request is copying the last stats, it leaves them.
void metrics_publish(Metrics *metrics, const ServerStats *stats);

/// Accepts NULL.
void metrics_stop(Metrics *metrics);

/// Of this process, or 0 where that is not known.
uint64_t metrics_resident_bytes(void);
