#include "server/host/host_state.h"

#include <malloc.h>
#include <string.h>

#include "common/base/log.h"
#include "common/base/text.h"
#include "common/system/clock.h"
#include "server/host/host_lab.h"
#include "server/host/host_rounds.h"

const Game *host_game(const Host *host) {
    return host->cinema ? cinema_game(host->cinema) : &host->world.game;
}

const char *host_scene_path(const Host *host) {
    return host->cinema ? cinema_scene_name(host->cinema) : host->world.scene.name;
}

void host_answer(Host *host, Asker asker, const char *format, ...) {
    char text[sizeof(Error)];
    va_list arguments;
    va_start(arguments, format);
    text_format_safe(text, sizeof text, format, arguments);
    va_end(arguments);

    PlayerInfo info;
    if (asker.is_console)
        log_answer(text);
    else if (sessions_player(host->sessions, asker.player, &info)
             && info.joined_at == asker.joined_at)
        sessions_tell(host->sessions, asker.player, text);
}

static void send_outbox(Host *host, Outbox *outbox, Nanoseconds now) {
    admission_encrypt(host->admission, outbox);
    for (size_t i = 0; i < outbox->count; i++) {
        const Datagram *datagram = &outbox->items[i];
        if (datagram->disconnect_reason != DISCONNECT_NONE)
            event_log_dismissed(&host->event_log, datagram->peer,
                                admission_address(host->admission, datagram->peer),
                                datagram->disconnect_reason, now);
        transport_send(host->transport, datagram);
    }
    array_clear(outbox);
}

void host_send(Host *host, Nanoseconds now) {
    for (uint32_t i = 0; i < host->senders.count; i++)
        send_outbox(host, &host->senders.items[i].outbox, now);
    transport_flush(host->transport);
}

void host_fail(Host *host, const Error *error) {
    log_error("%s", error->message);
    host->has_failed = true;
}

void host_trace(Host *host) {
    Error error;
    if (trace_tick(&host->trace, &host->world.game, &error)) return;
    error_set(&error, "%s; the game goes on without it", error.message);
    host_fail(host, &error);
}

void host_log_address(const Host *host) {
    const HostFlags *flags = &host->flags;
    log_always("listening on %s:%u with %u bodies, %s", flags->address.host, flags->address.port,
               host_game(host)->body_count,
               flags->password.text[0] ? "for those with the password" : "for anyone");
}

void host_change_world(Host *host, const World *world) {
    recorder_end_world(host->recorder, &host->world.game);
    world_destroy(&host->world);
    host->world = *world;
    recorder_begin_world(host->recorder, &host->world.scene, &host->world.game);
    sessions_change_world(host->sessions, &host->world.game, clock_now());
    rounds_begin(host);
    host_lab_begin_world(host);
    host->autosave.has_changed = true;
    host_trace(host);
#ifdef __GLIBC__
    malloc_trim(0);  // or a large world's memory would stay with us for good
#endif
}

Figures host_figures(const Host *host, Nanoseconds now) {
    const Game *game = host_game(host);
    SessionsStats sessions = sessions_stats(host->sessions);
    AdmissionStats admission = admission_stats(host->admission);
    size_t moved = tp_world_moved_bodies(game->world, NULL, 0),
           shots = game->entities.live_shots.count;
    Figures figures = {.name = host->name.text,
                       .started_at = host->started_at,
                       .ticked_at = now,
                       .tick_times = host->tick_times,
                       .pace = sessions.pace,
                       .players = sessions.players,
                       .max_players = (uint32_t)host->flags.max_players,
                       .players_joined = sessions.players_joined,
                       .shots_fired = sessions.shots_fired,
                       .bodies = game->body_count,
                       .bodies_awake = moved > shots ? moved - shots : 0,
                       .shots = shots,
                       .bytes_received = admission.bytes_in,
                       .bytes_sent = admission.bytes_out,
                       .datagrams_ignored = admission.forged + admission.dropped
                                            + transport_stats(host->transport).strays,
                       .round = host->referee.round,
                       .rounds_finished = host->referee.rounds_finished,
                       .recording = host->recording};
    memcpy(figures.refusals, host->event_log.refusals, sizeof figures.refusals);
    return figures;
}
