#include "server/host/host_lab.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/base/log.h"
#include "common/system/clock.h"
#include "server/host/access/notices.h"
#include "server/host/access/rights.h"
#include "server/host/console/console.h"
#include "server/host/host_worlds.h"

static void hold_recording(void *context, Game *game) {
    recorder_hold(((Host *)context)->recorder, game);
}

static void record_going_back(void *context, const Game *game, uint64_t ticks) {
    recorder_go_back(((Host *)context)->recorder, game, ticks);
}

void host_lab_begin_world(Host *host) {
    memset(host->lab_use.notices.settings, 0,
           sizeof host->lab_use.notices.settings);  // the old world's
    lab_destroy(&host->lab);
    lab_create(&host->lab, &host->world.game, (LabHooks){host, hold_recording, record_going_back},
               host->referee.round.mode == MODE_SANDBOX);
}

// ---- Each tick ----

static Audience count_audience(Host *host, Nanoseconds now) {
    LabUse *use = &host->lab_use;
    bool has_people = sessions_stats(host->sessions).players > opponents_count(&host->opponents);
    bool has_console = use->has_console_asked && console_is_open();
    if (use->admins > 0) use->history_until = now + HISTORY_LINGER;
    use->is_in_reach = host->flags.is_lab_open || use->admins > 0;
    return (Audience){.wants_history = (use->is_in_reach || has_console || now < use->history_until)
                                       && host->referee.round.mode == MODE_SANDBOX,
                      .can_end_pause =
                          has_console || use->admins > 0 || (host->flags.is_lab_open && has_people),
                      .is_anyone_here = has_people || use->admins > 0 || use->has_console_asked};
}

static void move_grabs(Host *host) {
    Grabs *grabs = &host->lab.grabs;
    PlayerInfo info;
    for (uint32_t player = 0; grabs->count > 0 && player < MAX_PLAYERS; player++)
        if (grabs->items[player].is_holding && sessions_player(host->sessions, player, &info))
            grabs_move(grabs, player, info.camera);
}

static void publish(Host *host) {
    LabStatus status = {.is_open_to_all = host->flags.is_lab_open,
                        .has_world_settings = host->lab_use.is_in_reach};
    if (status.has_world_settings) status.world_settings = lab_world_settings(&host->lab);
    time_control_fill_status(&host->lab.control, &status);
    sessions_set_lab(host->sessions, &status);
    sessions_set_lesson(host->sessions, lab_lesson_part(&host->lab));
}

TickResult host_lab_advance(Host *host, Nanoseconds now) {
    Lab *lab = &host->lab;
    lab_attend(lab, count_audience(host, now));
    move_grabs(host);
    array_clear(&host->commands);
    sessions_take_commands(host->sessions, lab->game, &host->commands);
    lab_submit(lab, &host->commands);
    TickResult tick_result = lab_tick(lab);
    if (lab->has_new_step) durations_add(&host->steps, (Nanoseconds)tick_result.step_time);
    publish(host);
    return tick_result;
}

// ---- Requests ----

static void announce(Host *host, const Notice *notice) {
    if (notice->is_console)
        log_info("lab: %s", notice->line.text);
    else
        log_info("lab: #%u: %s", notice->player, notice->line.text);
    if (sessions_stats(host->sessions).players > !notice->is_console)
        sessions_say(host->sessions, notice->line.text);
}

static void tell_others(Host *host, Asker asker, const LabRequest *request) {
    PlayerInfo info = {.name = {"the server"}};
    if (!asker.is_console && !sessions_player(host->sessions, asker.player, &info)) return;
    Notice notice = {lab_notice(&info.name, request), request->kind, asker.is_console, asker.player,
                     asker.joined_at};
    if (notices_admit(&host->lab_use.notices, &notice, clock_now())) announce(host, &notice);
}

void host_lab_tell_settled(Host *host, Nanoseconds now) {
    for (Notice notice; notices_take_settled(&host->lab_use.notices, now, &notice);)
        announce(host, &notice);
}

static bool carry_out(Host *host, Asker asker, const LabAction *action, Error *refusal) {
    LabRequestKind kind = action->request.kind;
    if (host->cinema) return cinema_ask(host->cinema, &action->request, refusal);
    Standing standing = {asker.is_admin, host->flags.is_lab_open, host->lab.is_paused_by_lesson,
                         host->referee.round.mode};
    if (!rights_allow(standing, kind, refusal)) return false;
    if (kind == LAB_RESTART) return worlds_load(host, asker, NULL, refusal);
    if (kind == LAB_SAVE) return worlds_save(host, asker, action->camera, refusal);
    return lab_obey(&host->lab, action, refusal);
}

bool host_lab_obey(Host *host, Asker asker, const LabAction *action, Error *refusal) {
    host->lab_use.has_console_asked |= asker.is_console;
    if (!carry_out(host, asker, action, refusal)) return false;
    host->lab_use.has_console_asked_last = asker.is_console;
    host->is_awaiting_viewer = false;
    tell_others(host, asker, &action->request);
    return true;
}

void host_lab_follow_player(Host *host, const SessionEvent *event, Nanoseconds now) {
    LabUse *use = &host->lab_use;
    if (event->kind == SESSION_JOINED) use->admins += event->info.is_admin;
    if (event->kind == SESSION_LEFT) {
        if (event->info.is_admin && use->admins > 0) use->admins--;
        grabs_release(&host->lab.grabs, event->player);
    }
    if (event->kind != SESSION_LAB) return;
    LabAction action = {event->request, event->entity, event->player, event->info.camera};
    Error refusal;
    if (!host_lab_obey(host, asker_of(event), &action, &refusal)
        && lab_may_speak(&use->refusals[event->player], now))
        host_answer(host, asker_of(event), "%s", refusal.message);
}

Line host_lab_describe(const Host *host) {
    LabStatus status = {0};
    if (host->cinema)
        status = cinema_status(host->cinema);
    else
        time_control_fill_status(&host->lab.control, &status);
    LabTime time = host->cinema ? cinema_time(host->cinema) : lab_time(&host->lab);
    char speed[32] = "", window[80] = "";
    if (status.slowness > 1) snprintf(speed, sizeof speed, ", at 1/%u speed", status.slowness);
    if (time.last > time.first)
        snprintf(window, sizeof window, "; ticks %" PRIu64 " to %" PRIu64 " can be reached",
                 time.first, time.last);
    Line line;
    snprintf(line.text, sizeof line.text, "%s at tick %" PRIu64 "%s%s",
             status.is_seeking                ? "seeking"
             : status.is_paused               ? "paused"
             : host->lab.is_awaiting_audience ? "waiting for a player"
                                              : "running",
             time.tick, speed, window);
    return line;
}
