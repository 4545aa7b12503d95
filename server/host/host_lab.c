#include "server/host/host_lab.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/base/log.h"
#include "common/io/clock.h"
#include "server/host/console.h"
#include "server/host/host_worlds.h"
#include "server/host/lab_notice.h"
#include "server/lab/rights.h"

static void hold_recording(void *context, Game *game) {
    recorder_hold(((Host *)context)->recorder, game);
}

static void record_going_back(void *context, const Game *game, uint64_t ticks) {
    recorder_go_back(((Host *)context)->recorder, game, ticks);
}

void desk_begin_world(Host *host) {
    memset(host->desk.crier.settings, 0, sizeof host->desk.crier.settings);  // the old world's
    lab_destroy(&host->lab);
    lab_create(&host->lab, &host->world.game, (LabWitness){host, hold_recording, record_going_back},
               host->referee.round.mode == MODE_SANDBOX);
}

// ---- Each tick ----

static Audience count_audience(Host *host, Nanoseconds now) {
    Desk *desk = &host->desk;
    bool has_people = sessions_stats(host->sessions).players > opponents_count(&host->opponents);
    bool has_console = desk->has_console_asked && console_is_open();
    if (desk->admins > 0) desk->history_until = now + HISTORY_LINGER;
    desk->is_in_reach = host->flags.is_lab_open || desk->admins > 0;
    return (Audience){
        .wants_history = (desk->is_in_reach || has_console || now < desk->history_until)
                         && host->referee.round.mode == MODE_SANDBOX,
        .can_end_pause = has_console || desk->admins > 0 || (host->flags.is_lab_open && has_people),
        .is_anyone_here = has_people || desk->admins > 0 || desk->has_console_asked};
}

static void move_hands(Host *host) {
    Hands *hands = &host->lab.hands;
    PlayerInfo info;
    for (uint32_t player = 0; hands->count > 0 && player < MAX_PLAYERS; player++)
        if (hands->items[player].is_holding && sessions_player(host->sessions, player, &info))
            hands_move(hands, player, info.camera);
}

static void publish(Host *host) {
    LabStatus status = {.is_open_to_all = host->flags.is_lab_open,
                        .has_laws = host->desk.is_in_reach};
    if (status.has_laws) status.laws = lab_laws(&host->lab);
    pace_tell(&host->lab.pace, &status);
    sessions_set_lab(host->sessions, &status);
    sessions_set_lesson(host->sessions, lab_lesson_part(&host->lab));
}

Showing desk_advance(Host *host, Nanoseconds now) {
    Lab *lab = &host->lab;
    lab_attend(lab, count_audience(host, now));
    move_hands(host);
    array_clear(&host->commands);
    sessions_take_commands(host->sessions, lab->game, &host->commands);
    lab_submit(lab, &host->commands);
    Showing showing = lab_tick(lab);
    if (lab->has_new_step) durations_add(&host->steps, (Nanoseconds)showing.step_time);
    publish(host);
    return showing;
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
    if (crier_admit(&host->desk.crier, &notice, clock_now())) announce(host, &notice);
}

void desk_tell_settled(Host *host, Nanoseconds now) {
    for (Notice notice; crier_take_settled(&host->desk.crier, now, &notice);)
        announce(host, &notice);
}

static bool carry_out(Host *host, Asker asker, const LabOrder *order, Error *refusal) {
    LabRequestKind kind = order->request.kind;
    if (host->cinema) return cinema_ask(host->cinema, &order->request, refusal);
    Standing standing = {asker.is_admin, host->flags.is_lab_open, host->lab.is_paused_by_lesson,
                         host->referee.round.mode};
    if (!rights_allow(standing, kind, refusal)) return false;
    if (kind == LAB_RESTART) return worlds_load(host, asker, NULL, refusal);
    if (kind == LAB_SAVE) return worlds_save(host, asker, order->camera, refusal);
    return lab_obey(&host->lab, order, refusal);
}

bool desk_obey(Host *host, Asker asker, const LabOrder *order, Error *refusal) {
    host->desk.has_console_asked |= asker.is_console;
    if (!carry_out(host, asker, order, refusal)) return false;
    host->desk.has_console_asked_last = asker.is_console;
    host->is_awaiting_viewer = false;
    tell_others(host, asker, &order->request);
    return true;
}

void desk_follow_player(Host *host, const SessionEvent *event, Nanoseconds now) {
    Desk *desk = &host->desk;
    if (event->kind == SESSION_JOINED) desk->admins += event->info.is_admin;
    if (event->kind == SESSION_LEFT) {
        if (event->info.is_admin && desk->admins > 0) desk->admins--;
        hands_release(&host->lab.hands, event->player);
    }
    if (event->kind != SESSION_LAB) return;
    LabOrder order = {event->request, event->entity, event->player, event->info.camera};
    Error refusal;
    if (!desk_obey(host, asker_of(event), &order, &refusal)
        && lab_may_speak(&desk->refusals[event->player], now))
        host_answer(host, asker_of(event), "%s", refusal.message);
}

Line desk_describe(const Host *host) {
    LabStatus status = {0};
    if (host->cinema)
        status = cinema_status(host->cinema);
    else
        pace_tell(&host->lab.pace, &status);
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
