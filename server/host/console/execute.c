#include "server/host/console/execute.h"

#include <inttypes.h>
#include <string.h>

#include "common/base/stop.h"
#include "common/net/ip.h"
#include "common/system/clock.h"
#include "server/host/console/command.h"
#include "server/host/console/console.h"

static const Requester CONSOLE = {.is_console = true, .is_admin = true};

enum { BRIEF_LINE_BYTES = 72 };

// ---- Commands that change nothing ----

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

/// Such as "paused at tick 90; ticks 0 to 120 can be reached".
static Line describe_time(const TimelineStatus *status) {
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

static void query_status(Requester requester, const Monitor *monitor) {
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

static void query_players(Requester requester, const Network *network, const Scoreboard *board) {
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

/// `topic` is COMMAND_NOTHING for all of them.
static void query_help(Requester requester, CommandKind topic) {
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

// ---- The others. One that returns false has a refusal for the requester. ----

static void kick(Network *network, Requester requester, uint32_t player) {
    PlayerInfo info;
    if (!sessions_player(network->sessions, player, &info)) return;
    reply(requester, "kicked #%u \"%s\"", player, info.name.text);
    sessions_dismiss(network->sessions, player, DISCONNECT_KICKED, network_outbox(network));
    network_send(network, clock_now());
}

static bool say(Sessions *sessions, const char *text, Error *refusal) {
    if (strlen(text) > MAX_LINE_BYTES)
        return error_fail(refusal, "that is longer than %d bytes; say it in parts", MAX_LINE_BYTES);
    sessions_say(sessions, text);
    log_info("chat: the server: %s", text);
    return true;
}

static bool listen_on(Network *network, const Game *game, uint32_t ip, Error *refusal) {
    Address address = {.port = network->address.port};
    snprintf(address.host, sizeof address.host, "%s", ip_text(ip).text);
    if (!transport_move(network->transport, &address, refusal)) return false;
    network->address = address;
    network_log_address(network, game);
    log_always("this address lasts until the server stops; --bind sets it at each start");
    return true;
}

static bool set_password(Network *network, const Game *game, const char *text, Error *refusal) {
    if (strlen(text) > MAX_PASSWORD_BYTES)
        return error_fail(refusal, "the password is too long; use at most %d bytes",
                          MAX_PASSWORD_BYTES);
    if (text[0] && strcmp(text, network->admin_password.text) == 0)
        return error_fail(refusal, "that is the admins' password; choose another for the players");
    network->password = (Password){0};
    memcpy(network->password.text, text, strlen(text));
    admission_set_password(network->admission, text);
    network_log_address(network, game);
    log_always("this lasts until the server stops; --password-file sets a password at each start");
    return true;
}

static bool set_bots(Opponents *opponents, const Network *network, Requester requester,
                     uint32_t count, Error *refusal) {
    if (!opponents_check_count(count, network->max_players, refusal)
        || !opponents_set_count(opponents, count, &network->address, &network->password, refusal))
        return false;
    reply(requester, "playing with %u bot%s", count, count == 1 ? "" : "s");
    return true;
}

static void set_mode(CommandExecutor *executor, Requester requester, Mode mode) {
    const World *world = &executor->worlds->present;
    autosave_end_game(executor->autosave,
                      (AutosaveSource){&world->scene, &world->game, executor->referee,
                                       opponents_count(executor->opponents)});
    referee_set_mode(executor->referee, mode);
    log_info("new mode: %s", mode_name(mode));
    Line line;
    snprintf(line.text, sizeof line.text, "the mode is now %s", mode_name(mode));
    sessions_say(executor->network->sessions, line.text);
    if (requester.is_console) reply(requester, "%s", line.text);
}

static bool use_lab(CommandExecutor *executor, Requester requester, const ConsoleCommand *command,
                    Error *refusal) {
    PlayerInfo info = {.camera = timeline_status(executor->timeline).game->start_view};
    requester_find_player(requester, &info);
    LabAction action = {command->request, NO_ENTITY, .camera = info.camera};
    if (!lab_access_request(executor->access, requester, &action, refusal)) return false;
    if (action.request.kind == LAB_SET_WORLD_SETTINGS)
        reply(requester, "%s is now %s", command_specs[command->kind].name, command->text);
    else if (lab_request_is_about_time(action.request.kind) && requester.is_console)
        executor->owes_console_time = true;
    return true;
}

static bool execute(CommandExecutor *executor, Requester requester, const ConsoleCommand *command,
                    Error *refusal) {
    Network *network = executor->network;
    TimelineStatus status = timeline_status(executor->timeline);
    CommandKind kind = command->kind;
    if (status.lab.is_recording) {
        if (kind == COMMAND_RESET) return use_lab(executor, requester, command, refusal);
        if (kind == COMMAND_SCENE || kind == COMMAND_MODE || kind == COMMAND_BOTS
            || kind == COMMAND_RESUME)
            return error_fail(refusal,
                              "a recording is being shown, and its world cannot be changed");
    }
    switch (kind) {
    case COMMAND_STATUS: query_status(requester, executor->monitor); return true;
    case COMMAND_PLAYERS: query_players(requester, network, &executor->referee->board); return true;
    case COMMAND_HELP: query_help(requester, command->topic); return true;
    case COMMAND_KICK: kick(network, requester, command->player); return true;
    case COMMAND_BAN: bans_add(executor->bans, requester, command->ip); return true;
    case COMMAND_UNBAN: bans_remove(executor->bans, requester, command->ip); return true;
    case COMMAND_BANS: bans_list(executor->bans, requester); return true;
    case COMMAND_SAY: return say(network->sessions, command->text, refusal);
    case COMMAND_LISTEN: return listen_on(network, status.game, command->ip, refusal);
    case COMMAND_PASSWORD: return set_password(network, status.game, command->text, refusal);
    case COMMAND_SCENE: return worlds_load(executor->worlds, requester, command->text, refusal);
    case COMMAND_RESET: return worlds_load(executor->worlds, requester, NULL, refusal);
    case COMMAND_RESUME: executor->owes_resume = true; return true;
    case COMMAND_MODE: set_mode(executor, requester, command->mode); return true;
    case COMMAND_BOTS:
        executor->autosave->has_changed = true;
        return set_bots(executor->opponents, network, requester, command->bots, refusal);
    case COMMAND_QUIT: stop_request(); return true;
    case COMMAND_NOTHING: return true;
    default: return use_lab(executor, requester, command, refusal);
    }
}

void execute_line(CommandExecutor *executor, Requester requester, const char *line) {
    const Network *network = executor->network;
    Name names[MAX_PLAYERS];
    CommandPlayer players[MAX_PLAYERS];
    CommandContext context = {players, .is_console = requester.is_console,
                              .world_settings =
                                  timeline_status(executor->timeline).lab.world_settings};
    for (uint32_t id = 0; id < MAX_PLAYERS; id++) {
        PlayerInfo info;
        if (!sessions_player(network->sessions, id, &info)) continue;
        names[id] = info.name;
        players[context.player_count++] =
            (CommandPlayer){id, admission_address(network->admission, info.peer), names[id].text};
    }
    ConsoleCommand command;
    Error refusal;
    if (!command_parse(&command, line, &context, &refusal)
        || !execute(executor, requester, &command, &refusal))
        reply(requester, "%s", refusal.message);
}

static void resume(CommandExecutor *executor) {
    Error refusal;
    executor->owes_resume = false;
    if (!worlds_resume(executor->worlds, CONSOLE, executor->autosave, &refusal))
        reply(CONSOLE, "%s", refusal.message);
}

/// Not for a seek that a player has taken over, who could keep it up for ever.
static bool is_console_kept_waiting(CommandExecutor *executor) {
    const Saver *saver = executor->saver;
    if (executor->worlds->loader || (saver->task && saver->requester.is_console)) return true;
    if (executor->owes_resume) {
        if (!autosave_is_busy(executor->autosave)) resume(executor);
        return true;
    }
    if (!executor->owes_console_time) return false;
    TimelineStatus status = timeline_status(executor->timeline);
    if (status.lab.is_seeking && executor->access->has_console_asked_last) return true;
    executor->owes_console_time = false;
    log_answer(describe_time(&status).text);
    return false;
}

void execute_console(CommandExecutor *executor) {
    TypedLine line;
    if (is_console_kept_waiting(executor) || !console_take_line(&line)) return;
    if (line.fault) {
        log_answer(line.fault);
        return;
    }
    TypedLine logged = line;
    command_hide_secret(logged.text);
    log_debug("command: the console: %s", logged.text);
    execute_line(executor, CONSOLE, line.text);
}
