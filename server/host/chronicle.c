#include "server/host/chronicle.h"

#include <inttypes.h>
#include <stdio.h>

#include "common/base/log.h"
#include "server/host/ip.h"

#define PLAYER_LINES_PER_SECOND 2
#define PLAYER_LINES_AT_ONCE 1000
#define STRANGER_LINES_PER_SECOND 0.1
#define STRANGER_LINES_AT_ONCE 20

#define SUMMING_UP_INTERVAL (60 * SECOND)
#define LONGEST_UNLOGGED_PAUSE SECOND
#define OVERLOAD_WARNING_INTERVAL (10 * SECOND)

Chronicle chronicle_start(Nanoseconds now) {
    return (Chronicle){
        .of_players.lines = bucket_full(PLAYER_LINES_PER_SECOND, PLAYER_LINES_AT_ONCE, now),
        .of_strangers.lines = bucket_full(STRANGER_LINES_PER_SECOND, STRANGER_LINES_AT_ONCE, now),
        .summed_up_at = now,
        .warned_at = now - OVERLOAD_WARNING_INTERVAL};
}

static bool may_log(Ration *ration, Nanoseconds now) {
    bucket_fill(&ration->lines, now);
    bool has_room = ration->lines.tokens >= 1;
    if (has_room)
        ration->lines.tokens--;
    else
        ration->left_out++;
    return has_room;
}

void chronicle_disconnected(Chronicle *chronicle, uint32_t peer, uint32_t farewell) {
    chronicle->peers[peer].ending = farewell == FAREWELL_LEFT ? FAREWELL_LEFT : FAREWELL_NONE;
}

void chronicle_dismissed(Chronicle *chronicle, uint32_t peer, uint32_t ip, Farewell farewell,
                         Nanoseconds now) {
    chronicle->peers[peer].ending = farewell;
    chronicle->refusals[farewell]++;
    if (!chronicle->peers[peer].is_playing && may_log(&chronicle->of_strangers, now))
        log_info("refused %s: %s", ip_text(ip).text, reason_of(farewell)->words);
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

void chronicle_event(Chronicle *chronicle, const SessionEvent *event, uint32_t ip,
                     Nanoseconds now) {
    ChroniclePeer *peer = &chronicle->peers[event->info.peer];
    if (event->kind == SESSION_JOINED || event->kind == SESSION_LEFT) {
        peer->is_playing = event->kind == SESSION_JOINED;
        chronicle->players = peer->is_playing ? chronicle->players + 1 : chronicle->players - 1;
    }
    if (event->kind == SESSION_LAB || !may_log(&chronicle->of_players, now)) return;

    // The address comes before anything that a player chose, so that none can forge it.
    char who[sizeof(Escaped) + 40];
    snprintf(who, sizeof who, "#%u %s \"%s\"", event->player, ip_text(ip).text,
             escaped(event->info.name.text).text);
    Farewell farewell = event->farewell == FAREWELL_LEFT ? peer->ending : event->farewell;
    switch (event->kind) {
    case SESSION_JOINED:
        log_info("joined%s: %s; %u playing", event->info.is_admin ? " as an admin" : "", who,
                 chronicle->players);
        break;
    case SESSION_LEFT:
        log_info("left (%s): %s; %u playing", reason_of(farewell)->words, who, chronicle->players);
        break;
    case SESSION_RENAMED:
        log_info("renamed: %s, who was \"%s\"", who, escaped(event->line.text).text);
        break;
    case SESSION_CHAT: log_info("chat: %s: %s", who, event->line.text); break;
    case SESSION_COMMAND: log_info("command: %s: /%s", who, event->line.text); break;
    case SESSION_LAB: break;
    }
}

static void sum_up(Ration *ration, const char *what) {
    if (ration->left_out > 0)
        log_warning("%" PRIu64 " more %s were left out of the log", ration->left_out, what);
    ration->left_out = 0;
}

void chronicle_sum_up(Chronicle *chronicle) {
    sum_up(&chronicle->of_players, "lines about players");
    sum_up(&chronicle->of_strangers, "refusals");
}

static void watch_pace(Chronicle *chronicle, uint32_t pace, Nanoseconds now) {
    if (now - chronicle->warned_at < OVERLOAD_WARNING_INTERVAL) return;
    if (pace < 90) {
        log_warning("overloaded: the world runs at %u%% of its speed; use more cores or a "
                    "smaller scene",
                    pace);
        chronicle->warned_at = now;
        chronicle->is_overloaded = true;
    } else if (chronicle->is_overloaded && pace == 100) {
        log_info("the world runs at full speed again");
        chronicle->is_overloaded = false;
    }
}

void chronicle_woke(Nanoseconds lateness) {
    if (lateness > LONGEST_UNLOGGED_PAUSE)
        log_warning("the server did not run for %.1f s; it was stopped, suspended or starved",
                    time_to_seconds(lateness));
}

void chronicle_tick(Chronicle *chronicle, uint32_t pace, Nanoseconds now) {
    watch_pace(chronicle, pace, now);
    if (now - chronicle->summed_up_at < SUMMING_UP_INTERVAL) return;
    chronicle->summed_up_at = now;
    chronicle_sum_up(chronicle);
}
