// Measures a hosted server, for its metrics, its `status` and the report at its end.
#pragma once

#include "common/base/durations.h"
#include "server/game/modes/referee.h"
#include "server/host/monitor/metrics.h"
#include "server/host/network.h"
#include "server/timeline/timeline.h"

/// Its owner sets the first group of fields, and adds to the second.
typedef struct {
    const Network *network;
    const Timeline *timeline;
    const Referee *referee;
    const RecordingState *recording;
    Nanoseconds started_at;

    Durations steps, rules, replication;  // over all worlds

    Durations ticks;
    TickTimes tick_times;
    Metrics *metrics;  // NULL unless they are served
    Address metrics_address;
} Monitor;

/// Stop them with metrics_stop.
bool monitor_serve_metrics(Monitor *monitor, const Address *address, Error *error);

void monitor_add_tick(Monitor *monitor, Nanoseconds start, Nanoseconds end);

ServerStats monitor_stats(const Monitor *monitor, Nanoseconds now);

bool monitor_print_report(const Monitor *monitor, Error *error);
