#include "server/host/monitor/event_log.h"

#include <inttypes.h>
#include <stdio.h>

#include "common/base/log.h"
#include "common/net/ip.h"

#define PLAYER_LINES_PER_SECOND 2
#define PLAYER_LINES_AT_ONCE 1000
#define REFUSAL_LINES_PER_SECOND 0.1
#define REFUSAL_LINES_AT_ONCE 20

#define SUMMARY_INTERVAL (60 * SECOND)
#define LONGEST_UNLOGGED_PAUSE SECOND
#define OVERLOAD_WARNING_INTERVAL (10 * SECOND)

EventLog event_log_start(Nanoseconds now) {
    return (EventLog){
        .of_players.lines = bucket_full(PLAYER_LINES_PER_SECOND, PLAYER_LINES_AT_ONCE, now),
        .of_refusals.lines = bucket_full(REFUSAL_LINES_PER_SECOND, REFUSAL_LINES_AT_ONCE, now),
        .summarised_at = now,
        .warned_at = now - OVERLOAD_WARNING_INTERVAL};
}

static bool may_log(LogLimit *limit, Nanoseconds now) {
    bool has_room = bucket_take(&limit->lines, now);
    limit->left_out += !has_room;
    return has_room;
}

void event_log_disconnected(EventLog *event_log, uint32_t peer, uint32_t disconnect_reason) {
    event_log->peers[peer].ending =
        disconnect_reason == DISCONNECT_LEFT ? DISCONNECT_LEFT : DISCONNECT_NONE;
}

void event_log_dismissed(EventLog *event_log, uint32_t peer, uint32_t ip,
                         DisconnectReason disconnect_reason, bool is_open, Nanoseconds now) {
    event_log->peers[peer].ending = disconnect_reason;
    event_log->refusals[disconnect_reason]++;
    if (event_log->peers[peer].is_playing || !may_log(&event_log->of_refusals, now)) return;
    if (is_open && disconnect_reason == DISCONNECT_WRONG_PASSWORD)
        log_info("%s offered a password, and declined to join without one", ip_text(ip).text);
    else
        log_info("refused %s: %s", ip_text(ip).text, reason_words(disconnect_reason));
}

typedef struct {
    char text[2 * MAX_NAME_BYTES + 1];
} Escaped;

/// So that a name cannot end its quotes early.
static Escaped escaped(const char *name) {
    Escaped result = {0};
    for (size_t from = 0, to = 0; from < MAX_NAME_BYTES && name[from]; from++) {
        if (name[from] == '"' || name[from] == '\\') result.text[to++] = '\\';
        result.text[to++] = name[from];
    }
    return result;
}

void event_log_event(EventLog *event_log, const SessionEvent *event, uint32_t ip, Nanoseconds now) {
    EventLogPeer *peer = &event_log->peers[event->info.peer];
    if (event->kind == SESSION_JOINED || event->kind == SESSION_LEFT) {
        peer->is_playing = event->kind == SESSION_JOINED;
        event_log->players = peer->is_playing ? event_log->players + 1 : event_log->players - 1;
    }
    if (event->kind == SESSION_LAB || !may_log(&event_log->of_players, now)) return;

    // The address comes before anything that a player chose, so that none can forge it.
    char who[sizeof(Escaped) + 40];
    snprintf(who, sizeof who, "#%u %s \"%s\"", event->player, ip_text(ip).text,
             escaped(event->info.name.text).text);
    DisconnectReason disconnect_reason =
        event->disconnect_reason == DISCONNECT_LEFT ? peer->ending : event->disconnect_reason;
    switch (event->kind) {
    case SESSION_JOINED:
        log_info("joined%s: %s; %u playing", event->info.is_admin ? " as an admin" : "", who,
                 event_log->players);
        break;
    case SESSION_LEFT:
        log_info("left (%s): %s; %u playing", reason_words(disconnect_reason), who,
                 event_log->players);
        break;
    case SESSION_RENAMED:
        log_info("renamed: %s, who was \"%s\"", who, escaped(event->line.text).text);
        break;
    case SESSION_CHAT: log_info("chat: %s: %s", who, event->line.text); break;
    case SESSION_COMMAND: log_info("command: %s: /%s", who, event->line.text); break;
    case SESSION_LAB: break;
    }
}

static void summarise(LogLimit *limit, const char *what) {
    if (limit->left_out > 0)
        log_warning("%" PRIu64 " more %s were left out of the log", limit->left_out, what);
    limit->left_out = 0;
}

void event_log_summarise(EventLog *event_log) {
    summarise(&event_log->of_players, "lines about players");
    summarise(&event_log->of_refusals, "refusals");
}

static void watch_pace(EventLog *event_log, uint32_t pace, Nanoseconds now) {
    if (now - event_log->warned_at < OVERLOAD_WARNING_INTERVAL) return;
    if (pace < 90) {
        log_warning("overloaded: the world runs at %u%% of its speed; use more cores or a "
                    "smaller scene",
                    pace);
        event_log->warned_at = now;
        event_log->is_overloaded = true;
    } else if (event_log->is_overloaded && pace == 100) {
        log_info("the world runs at full speed again");
        event_log->is_overloaded = false;
    }
}

void event_log_woke(Nanoseconds lateness) {
    if (lateness > LONGEST_UNLOGGED_PAUSE)
        log_warning("the server did not run for %.1f s; it was stopped, suspended or starved",
                    time_to_seconds(lateness));
}

void event_log_tick(EventLog *event_log, uint32_t pace, Nanoseconds now) {
    watch_pace(event_log, pace, now);
    if (now - event_log->summarised_at < SUMMARY_INTERVAL) return;
    event_log->summarised_at = now;
    event_log_summarise(event_log);
}
