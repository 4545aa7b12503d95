#include "server/app/host_loop.h"

#include "common/base/log.h"
#include "common/base/stop.h"
#include "common/io/clock.h"

/// A late server makes up this much by ticking without a pause, and lets the rest go.
#define MAX_DEBT (100 * MILLISECOND)

#define OVERLOAD_WARNING_INTERVAL (10 * SECOND)

typedef struct {
    Outbox outbox;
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

static void replicate(Host *host, Outbox *outbox) {
    Nanoseconds start = clock_now();
    sessions_replicate(host->sessions, &host->game, start, outbox);
    durations_add(&host->replication, clock_now() - start);
}

static void send_outbox(Host *host, Outbox *outbox) {
    for (size_t i = 0; i < outbox->count; i++) transport_send(host->transport, &outbox->items[i]);
    array_clear(outbox);
    transport_flush(host->transport);
}

static void tick(Host *host, Loop *loop) {
    Nanoseconds start = clock_now();
    receive(host, &loop->outbox, start);
    step(host, &loop->commands);
    replicate(host, &loop->outbox);
    send_outbox(host, &loop->outbox);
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
    array_free(&loop.outbox);
    array_free(&loop.commands);
}
