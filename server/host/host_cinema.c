#include "server/host/host_cinema.h"

#include "common/base/log.h"
#include "server/host/host_rounds.h"

static void ask(Host *host, LabRequestKind kind) {
    cinema_ask(host->cinema, &(LabRequest){.kind = kind}, &(Error){0});
}

static bool open_cinema(Host *host, GameOptions options, Error *error) {
    RecordingFile *file = &host->watched;
    if (!recording_file_open(file, host->flags.watch, error)) return false;
    host->cinema =
        cinema_open(recording_file_source(file), (CinemaOptions){.game = options}, error);
    return recording_file_check(file, error) && host->cinema;
}

bool host_cinema_open(Host *host, Error *error) {
    GameOptions options;
    if (!launch_options(&options, &host->flags.launch, error)) return false;
    if (!open_cinema(host, options, error)) {
        error_prefix(error, "%s: ", host->flags.watch);
        return false;
    }
    ask(host, LAB_PAUSE);
    host->is_awaiting_viewer = true;
    return true;
}

void host_cinema_close(Host *host) {
    cinema_close(host->cinema);
    recording_file_close(&host->watched);
}

/// They are kept for the first viewer, who hears nothing that was said before.
static void pass_on_notices(Host *host) {
    for (Error notice; !host->is_awaiting_viewer && cinema_take_notice(host->cinema, &notice);) {
        log_warning("%s: %s", host->flags.watch, notice.message);
        sessions_say(host->sessions, notice.message);
    }
    host->has_failed |= cinema_has_failed(host->cinema);
}

TickResult host_cinema_advance(Host *host, Nanoseconds now) {
    if (host->is_awaiting_viewer && sessions_stats(host->sessions).players > 0) {
        host->is_awaiting_viewer = false;
        ask(host, LAB_PLAY);
    }
    // Each shot needs its refusal.
    array_clear(&host->commands);
    sessions_take_commands(host->sessions, cinema_game(host->cinema), &host->commands);

    bool is_new_world = false;
    TickResult tick_result = cinema_tick(host->cinema, &is_new_world);
    if (tick_result.change == TICK_STEPPED)
        durations_add(&host->steps, (Nanoseconds)tick_result.step_time);
    if (is_new_world) {
        sessions_change_world(host->sessions, tick_result.game, now);
        rounds_name_scene(host);
    }
    LabStatus status = cinema_status(host->cinema);
    status.is_open_to_all = true;
    sessions_set_lab(host->sessions, &status);
    pass_on_notices(host);
    return tick_result;
}
