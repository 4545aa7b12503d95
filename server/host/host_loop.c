#include "server/host/host_loop.h"

#include "common/base/log.h"
#include "common/base/stop.h"
#include "common/io/clock.h"
#include "server/host/host_senders.h"

/// A late server makes up this much by ticking without a pause, and lets the rest go.
#define MAX_DEBT (100 * MILLISECOND)

#define OVERLOAD_WARNING_INTERVAL (10 * SECOND)

typedef struct {
    Senders senders;
    GameCommands commands;
    SessionsStats logged;
    Nanoseconds warned_at;
    bool has_warned;
} Loop;

static void receive(Host *host, Outbox *outbox, Nanoseconds now) {
    for (TransportEvent event; transport_poll(host->transport, &event);) {
        switch (event.kind) {
        case TRANSPORT_CONNECTED: sessions_connect(host->sessions, event.peer, now); break;
        case TRANSPORT_DISCONNECTED: sessions_disconnect(host->sessions, event.peer); break;
        case TRANSPORT_MESSAGE:
            sessions_receive(host->sessions, event.peer, event.bytes, event.size, now, outbox);
            break;
        }
    }
}

static void step(Host *host, GameCommands *commands) {
    array_clear(commands);
    sessions_take_commands(host->sessions, &host->game, commands);
    Nanoseconds start = clock_now();
    game_step(&host->game, commands);
    durations_add(&host->steps, clock_now() - start);
}

static void replicate(Host *host, Senders *senders) {
    Nanoseconds start = clock_now();
    sessions_observe(host->sessions, &host->game, start, &senders->items[0].outbox);
    senders_run(senders);
    durations_add(&host->replication, clock_now() - start);
}

static void send_outboxes(Host *host, Senders *senders) {
    for (Sender *sender = senders->items; sender < senders->items + senders->count; sender++) {
        for (size_t i = 0; i < sender->outbox.count; i++)
            transport_send(host->transport, &sender->outbox.items[i]);
        array_clear(&sender->outbox);
    }
    transport_flush(host->transport);
}

static void tick(Host *host, Loop *loop) {
    Nanoseconds start = clock_now();
    receive(host, &loop->senders.items[0].outbox, start);
    step(host, &loop->commands);
    replicate(host, &loop->senders);
    send_outboxes(host, &loop->senders);
    durations_add(&host->ticks, clock_now() - start);
}

static void write_trace(Host *host) {
    Error error;
    if (trace_tick(&host->trace, &host->game, &error)) return;
    log_warning("%s; the game goes on without it", error.message);
    host->has_failed = true;
}

static void log_players(Loop *loop, SessionsStats stats) {
    uint64_t joined = stats.players_joined - loop->logged.players_joined;
    uint64_t left = loop->logged.players + joined - stats.players;
    if (joined > 0) log_info("%u joined; %u playing", (unsigned)joined, stats.players);
    if (left > 0) log_info("%u left; %u playing", (unsigned)left, stats.players);
    loop->logged = stats;
}

static void log_overload(Loop *loop, SessionsStats stats, Nanoseconds now) {
    if (now - loop->warned_at < OVERLOAD_WARNING_INTERVAL) return;
    if (stats.pace < 90) {
        log_warning("overloaded: the world runs at %u%% of its speed; use more cores or a "
                    "smaller scene",
                    stats.pace);
        loop->warned_at = now;
        loop->has_warned = true;
    } else if (loop->has_warned && stats.pace == 100) {
        log_info("the world runs at full speed again");
        loop->has_warned = false;
    }
}

void host_run(Host *host) {
    Nanoseconds due = clock_now();
    Loop loop = {.warned_at = due - OVERLOAD_WARNING_INTERVAL};
    senders_start(&loop.senders, host->sessions, (uint32_t)host->game.threads);
    write_trace(host);
    for (;;) {
        int64_t ticks = (int64_t)host->game.tick;
        due += time_from_ticks(ticks + 1) - time_from_ticks(ticks);
        Nanoseconds now = clock_now();
        if (due < now - MAX_DEBT) due = now - MAX_DEBT;
        clock_sleep_until(due);
        if (stop_is_requested()) break;

        tick(host, &loop);
        write_trace(host);
        log_players(&loop, sessions_stats(host->sessions));
        log_overload(&loop, sessions_stats(host->sessions), now);
    }
    senders_stop(&loop.senders);
    array_free(&loop.commands);
}
