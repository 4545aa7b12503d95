#include "server/host/access/lab_access.h"

#include "common/base/log.h"
#include "common/system/clock.h"
#include "server/host/console/console.h"

/// For which the history is kept after the last admin has left, in case of a lost connection.
#define HISTORY_LINGER (60 * SECOND)

bool rights_allow(LabRights rights, LabRequestKind kind, Error *refusal) {
    if (kind == LAB_RELEASE || (kind == LAB_PLAY && rights.is_paused_by_lesson)) return true;
    if (!rights.is_admin && !rights.is_open_to_all)
        return error_fail(refusal, "the lab is for admins here; join with the admin password, or "
                                   "host with --lab");
    if (rights.mode == MODE_SANDBOX || kind == LAB_SAVE) return true;
    return error_fail(refusal,
                      "time and the world cannot be changed during %s; that needs the "
                      "sandbox mode",
                      rights.mode == MODE_PAR ? "Par" : "Versus");
}

static void move_grabs(Grabs *grabs, const Sessions *sessions) {
    PlayerInfo info;
    for (uint32_t player = 0; grabs->count > 0 && player < MAX_PLAYERS; player++)
        if (grabs->items[player].is_holding && sessions_player(sessions, player, &info))
            grabs_move(grabs, player, info.camera);
}

Audience lab_access_begin_tick(LabAccess *access, uint32_t bots, Nanoseconds now) {
    move_grabs(access->grabs, access->sessions);
    bool has_admin = access->admins > 0;
    bool has_people = sessions_stats(access->sessions).players > bots;
    bool has_console = access->has_console_asked && console_is_open();
    if (has_admin) access->history_until = now + HISTORY_LINGER;
    bool may_rewind = lab_access_has_users(access) || has_console || now < access->history_until;
    return (Audience){.wants_history = may_rewind && *access->mode == MODE_SANDBOX,
                      .can_end_pause =
                          has_console || has_admin || (access->is_open_to_all && has_people),
                      .is_anyone_here = has_people || has_admin || access->has_console_asked,
                      .has_players = has_people};
}

static void announce(Sessions *sessions, const Notice *notice) {
    if (notice->is_console)
        log_info("lab: %s", notice->line.text);
    else
        log_info("lab: #%u: %s", notice->player, notice->line.text);
    if (sessions_stats(sessions).players > !notice->is_console)
        sessions_say(sessions, notice->line.text);
}

void lab_access_publish(LabAccess *access, Nanoseconds now) {
    TimelineStatus status = timeline_status(access->timeline);
    status.lab.is_open_to_all = access->is_open_to_all;
    status.lab.has_world_settings = lab_access_has_users(access);
    if (!status.lab.has_world_settings) status.lab.world_settings = (WorldSettings){0};
    sessions_set_lab(access->sessions, &status.lab);
    sessions_set_lesson(access->sessions, status.lesson);
    for (Notice notice; notices_take_settled(&access->notices, now, &notice);)
        announce(access->sessions, &notice);
}

static void tell_others(LabAccess *access, Requester requester, const LabRequest *request) {
    PlayerInfo info = {.name = {"the server"}};
    if (!requester.is_console && !requester_find_player(requester, &info)) return;
    Notice notice = {lab_notice(&info.name, request), request->kind, requester.is_console,
                     requester.player, requester.joined_at};
    if (notices_admit(&access->notices, &notice, clock_now())) announce(access->sessions, &notice);
}

static bool pass_on(LabAccess *access, Requester requester, const LabAction *action,
                    Error *refusal) {
    LabRequestKind kind = action->request.kind;
    TimelineStatus status = timeline_status(access->timeline);
    LabRights rights = {requester.is_admin, access->is_open_to_all, status.is_paused_by_lesson,
                        *access->mode};
    if (!rights_allow(rights, kind, refusal)) return false;
    // A live game starts again as a new world. A recording only goes back, and is never saved.
    if (!status.lab.is_recording && kind == LAB_RESTART)
        return worlds_load(access->worlds, requester, NULL, refusal);
    if (!status.lab.is_recording && kind == LAB_SAVE)
        return saver_start(access->saver, requester, status.game, action->camera, refusal);
    return timeline_request(access->timeline, action, refusal);
}

bool lab_access_request(LabAccess *access, Requester requester, const LabAction *action,
                        Error *refusal) {
    access->has_console_asked |= requester.is_console;
    if (!pass_on(access, requester, action, refusal)) return false;
    access->has_console_asked_last = requester.is_console;
    tell_others(access, requester, &action->request);
    return true;
}

void lab_access_follow_player(LabAccess *access, const SessionEvent *event, Nanoseconds now) {
    if (event->kind == SESSION_JOINED) access->admins += event->info.is_admin;
    if (event->kind == SESSION_LEFT) {
        if (event->info.is_admin && access->admins > 0) access->admins--;
        grabs_release(access->grabs, event->player);
    }
    if (event->kind != SESSION_LAB) return;

    Requester requester = requester_of(access->sessions, event);
    LabAction action = {event->request, event->entity, event->player, event->info.camera};
    Error refusal;
    if (!lab_access_request(access, requester, &action, &refusal)
        && line_limit_take(&access->refusals[event->player], now))
        reply(requester, "%s", refusal.message);
}
