#include "server/host/console/queries.h"

#include <inttypes.h>
#include <string.h>

#include "common/net/ip.h"
#include "common/system/clock.h"

enum { BRIEF_LINE_BYTES = 72 };

typedef struct {
    char text[32];
} ElapsedText;

/// Such as "3d 04:05:06".
static ElapsedText time_since(Nanoseconds start) {
    int seconds = (int)((clock_now() - start) / SECOND), days = seconds / 86400;
    ElapsedText elapsed;
    int length = days > 0 ? snprintf(elapsed.text, sizeof elapsed.text, "%dd ", days) : 0;
    snprintf(elapsed.text + length, sizeof elapsed.text - (size_t)length, "%02d:%02d:%02d",
             seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
    return elapsed;
}

Line describe_time(const TimelineStatus *status) {
    char speed[32] = "", window[80] = "";
    if (status->lab.slowness > 1)
        snprintf(speed, sizeof speed, ", at 1/%u speed", status->lab.slowness);
    if (status->time.last > status->time.first)
        snprintf(window, sizeof window, "; ticks %" PRIu64 " to %" PRIu64 " can be reached",
                 status->time.first, status->time.last);
    Line line;
    snprintf(line.text, sizeof line.text, "%s at tick %" PRIu64 "%s%s",
             status->lab.is_seeking  ? "seeking"
             : status->lab.is_paused ? "paused"
             : status->is_waiting    ? "waiting for a player"
                                     : "running",
             status->time.tick, speed, window);
    return line;
}

void query_status(Requester requester, const Monitor *monitor) {
    ServerStats stats = monitor_stats(monitor, clock_now());
    TimelineStatus status = timeline_status(monitor->timeline);
    DurationSummary ms = durations_summarise(&monitor->ticks);
    const Address *address = &monitor->network->address;
    reply(requester, "%s on %s:%u, up %s, %u of %u players", stats.name, address->host,
          address->port, time_since(stats.started_at).text, stats.players, stats.max_players);
    reply(requester, "scene %s at tick %" PRIu64 ": %zu bodies, %zu awake, %zu shots in flight",
          status.scene_name, status.game->tick, stats.bodies, stats.bodies_awake, stats.shots);
    if (!status.lab.is_recording)
        reply(requester, "mode %s", referee_describe(monitor->referee, status.game).text);
    reply(requester, "time %s", describe_time(&status).text);
    reply(requester, "pace %u%%, tick %.2f ms mean and %.2f ms p99, memory %.1f MiB, recording %s",
          stats.pace, ms.mean, ms.p99, (double)metrics_resident_bytes() / (1 << 20),
          recording_state_name(stats.recording));
}

void query_players(Requester requester, const Network *network, const Scoreboard *board) {
    PlayerInfo info;
    for (uint32_t id = 0; id < MAX_PLAYERS; id++)
        if (sessions_player(network->sessions, id, &info))
            reply(requester, "#%-3u %-15s %s %4d ms %5" PRIu64 " shots %5u down  %-6s  %s", id,
                  ip_text(admission_address(network->admission, info.peer)).text,
                  time_since(info.joined_at).text, (int)(info.round_trip / MILLISECOND),
                  info.shots_fired, scoreboard_score(board, id), info.is_admin ? "admin" : "player",
                  info.name.text);
    reply(requester, "%u of %u players", sessions_stats(network->sessions).players,
          network->max_players);
}

/// The chat shows only its last few lines.
static void list_in_brief(Requester requester) {
    char line[2 * BRIEF_LINE_BYTES];
    size_t length = 0;
    for (const CommandSpec *spec = command_specs; spec < command_specs + COMMAND_NOTHING; spec++) {
        if (spec->is_for_console) continue;
        length += (size_t)snprintf(line + length, sizeof line - length, "%s/%s%s%s",
                                   length > 0 ? "  " : "", spec->name, spec->argument ? " " : "",
                                   spec->argument ? spec->argument : "");
        if (length < BRIEF_LINE_BYTES && spec + 1 < command_specs + COMMAND_NOTHING) continue;
        reply(requester, "%s", line);
        length = 0;
    }
}

void query_help(Requester requester, CommandKind topic) {
    bool is_console = requester.is_console;
    if (topic == COMMAND_NOTHING && !is_console) {
        list_in_brief(requester);
        return;
    }
    for (CommandKind kind = 0; kind < COMMAND_NOTHING; kind++) {
        const CommandSpec *spec = &command_specs[kind];
        const char *argument = spec->argument ? spec->argument : "";
        if (topic != COMMAND_NOTHING && topic != kind) continue;
        if (is_console)
            reply(requester, "%s %-*s %s", spec->name, 20 - (int)strlen(spec->name), argument,
                  spec->help);
        else
            reply(requester, "/%s%s%s: %s", spec->name, argument[0] ? " " : "", argument,
                  spec->help);
    }
}
