#include "server/host/host_loop.h"

#include "common/base/stop.h"
#include "common/system/clock.h"
#include "server/host/console/command.h"
#include "server/host/host_autosave.h"
#include "server/host/host_cinema.h"
#include "server/host/host_lab.h"
#include "server/host/host_orders.h"
#include "server/host/host_rounds.h"
#include "server/host/host_worlds.h"

/// A late server makes up this much by ticking without a pause, and lets the rest go.
#define MAX_DEBT (100 * MILLISECOND)

static void receive(Host *host, Nanoseconds now) {
    Outbox *outbox = host_outbox(host);
    for (TransportEvent event; transport_poll(host->transport, &event);) {
        switch (event.kind) {
        case TRANSPORT_CONNECTED:
            admission_connect(host->admission, event.peer, event.address, now, outbox);
            break;
        case TRANSPORT_DISCONNECTED:
            event_log_disconnected(&host->event_log, event.peer, event.reason);
            admission_disconnect(host->admission, event.peer);
            break;
        case TRANSPORT_MESSAGE:
            admission_receive(host->admission, event.peer, event.bytes, event.size, now, outbox);
            break;
        }
    }
    admission_update(host->admission, now, outbox);
}

static void replicate(Host *host, const TickResult *tick_result) {
    Nanoseconds start = clock_now();
    sessions_show(host->sessions, tick_result, start, host_outbox(host));
    senders_run(&host->senders);
    durations_add(&host->replication, clock_now() - start);
}

static void record(Host *host) {
    Error error;
    if (!host->lab.has_new_step
        || recorder_tick(host->recorder, &host->world.game, &host->lab.new_step, &error))
        return;
    host->recording = RECORDING_FAILED;
    host_fail(host, &error);
}

static void follow_players(Host *host, Nanoseconds now) {
    for (SessionEvent event; sessions_take_event(host->sessions, &event);) {
        SessionEvent logged = event;
        if (event.kind == SESSION_COMMAND) command_hide_secret(logged.line.text);
        event_log_event(&host->event_log, &logged,
                        admission_address(host->admission, event.info.peer), now);
        rounds_follow_player(host, &event);
        host_lab_follow_player(host, &event, now);
        if (event.kind == SESSION_COMMAND) commands_obey(host, asker_of(&event), event.line.text);
    }
}

static void measure(Host *host, Nanoseconds start) {
    Nanoseconds now = clock_now();
    durations_add(&host->ticks, now - start);
    tick_times_add(&host->tick_times, now - start);
    event_log_tick(&host->event_log, sessions_stats(host->sessions).pace, now);
    if (!host->metrics) return;
    Figures figures = host_figures(host, now);
    metrics_publish(host->metrics, &figures);
}

static void tick(Host *host) {
    Nanoseconds start = clock_now();
    receive(host, start);
    TickResult tick_result =
        host->cinema ? host_cinema_advance(host, start) : host_lab_advance(host, start);
    rounds_observe(host, tick_result.change);
    replicate(host, &tick_result);
    host_send(host, start);
    record(host);
    measure(host, start);

    if (tick_result.change == TICK_STEPPED) host_trace(host);
    host_autosave_attend(host, tick_result.change, start);
    commands_attend(host);
    follow_players(host, start);
    host_lab_tell_settled(host, start);
    worlds_attend(host);  // last, since the players' requests are about the old world
    rounds_advertise(host);
    if (host->ticks.count % TICKS_PER_SECOND == 0) opponents_attend(&host->opponents);
}

void host_run(Host *host) {
    Nanoseconds due = clock_now();
    Nanoseconds end =
        host->flags.duration >= 0 ? due + time_from_seconds(host->flags.duration) : INT64_MAX;
    for (int64_t ticks = 0; !stop_is_requested(); ticks++) {
        due += time_from_ticks(ticks + 1) - time_from_ticks(ticks);
        Nanoseconds now = clock_now();
        event_log_woke(now - due);
        if (due < now - MAX_DEBT) due = now - MAX_DEBT;
        if (due > end) return;
        clock_sleep_until(due);
        if (!stop_is_requested()) tick(host);
    }
}
