// All that a hosted server is made of, and what its ticks and its orders both do with that.
#pragma once

#include "common/base/durations.h"
#include "common/discovery/beacon.h"
#include "common/io/transport.h"
#include "server/app/recorder.h"
#include "server/app/trace.h"
#include "server/gate/gate.h"
#include "server/host/chronicle.h"
#include "server/host/host_flags.h"
#include "server/host/host_senders.h"
#include "server/host/loader.h"
#include "server/host/metrics.h"
#include "server/host/opponents.h"
#include "server/rules/referee.h"

/// Whom an order came from. All zeroes is nobody.
typedef struct {
    bool is_console;
    uint32_t player;
    Nanoseconds joined_at;  // tells that player from a later one with the same number
} Asker;

typedef struct {
    HostFlags flags;
    Name name, scene_name;
    World world;
    Referee referee;
    Opponents opponents;
    Beacon beacon;

    Transport *transport;
    Gate *gate;
    Sessions *sessions;
    Senders senders;
    GameCommands commands;

    Loader *loader;  // while the next world is being made
    Asker loader_asker;

    Trace trace;
    Recorder *recorder;  // NULL unless asked for, as are the metrics
    RecordingState recording;
    Metrics *metrics;
    Chronicle chronicle;

    Nanoseconds started_at;
    Durations ticks, steps, rulings, replication;  // over all worlds
    TickTimes tick_times;
    bool has_failed;  // something went wrong that was logged, and did not stop the game
} Host;

/// The main thread's.
static inline Outbox *host_outbox(Host *host) {
    return &host->senders.items[0].outbox;
}

/// Seals and sends what is in the outboxes.
void host_send(Host *host, Nanoseconds now);

/// Logs an error that the game survives, and makes the exit status 1.
void host_fail(Host *host, const Error *error);

/// Writes the trace's line for this tick, if one is due.
void host_trace(Host *host);

/// Takes over `world`, in place of the present one.
void host_change_world(Host *host, const World *world);

Figures host_figures(const Host *host, Nanoseconds now);
