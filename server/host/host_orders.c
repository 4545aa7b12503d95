#include "server/host/host_orders.h"

#include <inttypes.h>
#include <string.h>

#include "common/base/log.h"
#include "common/base/stop.h"
#include "common/net/ip.h"
#include "common/system/clock.h"
#include "server/host/console/console.h"
#include "server/host/console/lab_command.h"
#include "server/host/host_lab.h"
#include "server/host/host_worlds.h"
#include "server/host/state/ban_file.h"

enum { BANS_PER_LINE = 8, BRIEF_LINE_BYTES = 72 };

typedef struct {
    Host *host;
    Asker asker;
    Nanoseconds now;
} Request;

#define answer(request, ...) host_answer((request)->host, (request)->asker, __VA_ARGS__)

// ---- Questions ----

typedef struct {
    char text[32];
} Span;

/// Such as "3d 04:05:06".
static Span span_of(Nanoseconds time) {
    int seconds = (int)(time / SECOND), days = seconds / 86400;
    Span span;
    int length = days > 0 ? snprintf(span.text, sizeof span.text, "%dd ", days) : 0;
    snprintf(span.text + length, sizeof span.text - (size_t)length, "%02d:%02d:%02d",
             seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
    return span;
}

static void show_status(const Request *request) {
    const Host *host = request->host;
    Figures figures = host_figures(host, request->now);
    DurationSummary ms = durations_summarise(&host->ticks);
    answer(request, "%s on %s:%u, up %s, %u of %u players", figures.name, host->flags.address.host,
           host->flags.address.port, span_of(request->now - host->started_at).text, figures.players,
           figures.max_players);
    answer(request, "scene %s at tick %" PRIu64 ": %zu bodies, %zu awake, %zu shots in flight",
           host_scene_path(host), host_game(host)->tick, figures.bodies, figures.bodies_awake,
           figures.shots);
    if (!host->cinema)
        answer(request, "mode %s", referee_describe(&host->referee, &host->world.game).text);
    answer(request, "time %s", host_lab_describe(host).text);
    answer(request, "pace %u%%, tick %.2f ms mean and %.2f ms p99, memory %.1f MiB, recording %s",
           figures.pace, ms.mean, ms.p99, (double)metrics_resident_bytes() / (1 << 20),
           recording_state_name(figures.recording));
}

static void show_players(const Request *request) {
    const Host *host = request->host;
    PlayerInfo info;
    for (uint32_t id = 0; id < MAX_PLAYERS; id++)
        if (sessions_player(host->sessions, id, &info))
            answer(request, "#%-3u %-15s %s %4d ms %5" PRIu64 " shots %5u down  %-6s  %s", id,
                   ip_text(admission_address(host->admission, info.peer)).text,
                   span_of(request->now - info.joined_at).text,
                   (int)(info.round_trip / MILLISECOND), info.shots_fired,
                   scoreboard_score(&host->referee.board, id), info.is_admin ? "admin" : "player",
                   info.name.text);
    answer(request, "%u of %d players", sessions_stats(host->sessions).players,
           (int)host->flags.max_players);
}

static void show_bans(const Request *request) {
    size_t count;
    const uint32_t *bans = admission_bans(request->host->admission, &count);
    for (size_t first = 0; first < count; first += BANS_PER_LINE) {
        char line[BANS_PER_LINE * sizeof(IpText) + 1], *end = line;
        for (size_t i = first; i < count && i < first + BANS_PER_LINE; i++)
            end += sprintf(end, i == first ? "%s" : " %s", ip_text(bans[i]).text);
        answer(request, "%s", line);
    }
    answer(request, "%zu banned", count);
}

/// The chat shows only its last few lines.
static void list_in_brief(const Request *request) {
    char line[2 * BRIEF_LINE_BYTES];
    size_t length = 0;
    for (const CommandSpec *spec = command_specs; spec < command_specs + COMMAND_NOTHING; spec++) {
        if (spec->is_for_console) continue;
        length += (size_t)snprintf(line + length, sizeof line - length, "%s/%s%s%s",
                                   length > 0 ? "  " : "", spec->name, spec->argument ? " " : "",
                                   spec->argument ? spec->argument : "");
        if (length < BRIEF_LINE_BYTES && spec + 1 < command_specs + COMMAND_NOTHING) continue;
        answer(request, "%s", line);
        length = 0;
    }
}

static void show_help(const Request *request, CommandKind topic) {
    bool is_console = request->asker.is_console;
    if (topic == COMMAND_NOTHING && !is_console) {
        list_in_brief(request);
        return;
    }
    for (CommandKind kind = 0; kind < COMMAND_NOTHING; kind++) {
        const CommandSpec *spec = &command_specs[kind];
        const char *argument = spec->argument ? spec->argument : "";
        if (topic != COMMAND_NOTHING && topic != kind) continue;
        if (is_console)
            answer(request, "%s %-*s %s", spec->name, 20 - (int)strlen(spec->name), argument,
                   spec->help);
        else
            answer(request, "/%s%s%s: %s", spec->name, argument[0] ? " " : "", argument,
                   spec->help);
    }
}

// ---- Players ----

static void kick(const Request *request, uint32_t player) {
    Host *host = request->host;
    PlayerInfo info;
    if (!sessions_player(host->sessions, player, &info)) return;
    answer(request, "kicked #%u \"%s\"", player, info.name.text);
    sessions_dismiss(host->sessions, player, DISCONNECT_KICKED, host_outbox(host));
    host_send(host, request->now);
}

static void save_bans(const Request *request, const char *change, uint32_t ip) {
    Host *host = request->host;
    size_t count;
    const uint32_t *bans = admission_bans(host->admission, &count);
    Error error;
    const char *path = host->ban_file.text;
    bool is_saved = path[0] && ban_file_write(path, bans, count, &error);
    if (path[0] && !is_saved) host_fail(host, &error);
    log_info("%s: %s; %zu banned", change, ip_text(ip).text, count);
    answer(request, "%s %s%s", change, ip_text(ip).text, is_saved ? "" : " until the server stops");
}

static void ban(const Request *request, uint32_t ip) {
    Host *host = request->host;
    PlayerInfo info;
    if (!request->asker.is_console && sessions_player(host->sessions, request->asker.player, &info)
        && admission_address(host->admission, info.peer) == ip) {
        answer(request, "%s is your own address too, so you would be locked out; use kick",
               ip_text(ip).text);
        return;
    }
    if (!admission_ban(host->admission, ip, host_outbox(host))) {
        answer(request, "%d addresses are banned, which is the most; unban one first", MAX_BANS);
        return;
    }
    host_send(host, request->now);
    save_bans(request, "banned", ip);
}

static void unban(const Request *request, uint32_t ip) {
    if (admission_unban(request->host->admission, ip))
        save_bans(request, "unbanned", ip);
    else
        answer(request, "%s is not banned; see bans", ip_text(ip).text);
}

static void say(const Request *request, const char *text) {
    if (strlen(text) > MAX_LINE_BYTES) {
        answer(request, "that is longer than %d bytes; say it in parts", MAX_LINE_BYTES);
        return;
    }
    sessions_say(request->host->sessions, text);
    log_info("chat: the server: %s", text);
}

static void set_bots(const Request *request, uint32_t count) {
    Host *host = request->host;
    const HostFlags *flags = &host->flags;
    Error error;
    host->autosave.has_changed = true;
    if (opponents_check_count(count, flags->max_players, &error)
        && opponents_set_count(&host->opponents, count, &flags->address, &flags->password, &error))
        answer(request, "playing with %u bot%s", count, count == 1 ? "" : "s");
    else
        answer(request, "%s", error.message);
}

// ---- Who may join ----

static void listen_on(const Request *request, uint32_t ip) {
    Host *host = request->host;
    Address address = {.port = host->flags.address.port};
    snprintf(address.host, sizeof address.host, "%s", ip_text(ip).text);
    Error error;
    if (!transport_move(host->transport, &address, &error)) {
        answer(request, "%s", error.message);
        return;
    }
    host->flags.address = address;
    host_log_address(host);
}

static void set_password(const Request *request, const char *text) {
    HostFlags *flags = &request->host->flags;
    if (strlen(text) > MAX_PASSWORD_BYTES) {
        answer(request, "the password is too long; use at most %d bytes", MAX_PASSWORD_BYTES);
    } else if (text[0] && strcmp(text, flags->admin_password.text) == 0) {
        answer(request, "that is the admins' password; choose another for the players");
    } else {
        flags->password = (Password){0};
        memcpy(flags->password.text, text, strlen(text));
        admission_set_password(request->host->admission, text);
        host_log_address(request->host);
    }
}

// ---- Worlds ----

/// `name` is NULL for the present scene.
static void begin_loading(const Request *request, const char *name) {
    Error error;
    if (!worlds_load(request->host, request->asker, name, &error))
        answer(request, "%s", error.message);
}

static void resume(const Request *request) {
    Error error;
    if (!worlds_resume(request->host, request->asker, &error)) answer(request, "%s", error.message);
}

static void use_lab(const Request *request, const ConsoleCommand *command) {
    Host *host = request->host;
    WorldSettings world_settings =
        host->cinema ? host_game(host)->world_settings : lab_world_settings(&host->lab);
    LabAction asked = {lab_command_request(command, world_settings), NO_ENTITY,
                       .camera = host_game(host)->start_view};
    PlayerInfo info;
    if (!request->asker.is_console && sessions_player(host->sessions, request->asker.player, &info))
        asked.camera = info.camera;
    Error refusal;
    if (!host_lab_obey(host, request->asker, &asked, &refusal))
        answer(request, "%s", refusal.message);
    else if (asked.request.kind == LAB_SET_WORLD_SETTINGS)
        answer(request, "%s is now %s", command_specs[command->kind].name, command->text);
    else if (lab_request_is_about_time(asked.request.kind) && request->asker.is_console)
        host->lab_use.owes_console_time = true;
}

static void set_mode(const Request *request, Mode mode) {
    Host *host = request->host;
    referee_set_mode(&host->referee, mode);
    log_info("new mode: %s", mode_name(mode));
    answer(request, "the mode is now %s", mode_name(mode));
}

// ---- Orders ----

static bool parse(const Request *request, const char *line, ConsoleCommand *command, Error *error) {
    const Host *host = request->host;
    Name names[MAX_PLAYERS];
    CommandPlayer players[MAX_PLAYERS];
    CommandContext context = {players, .is_console = request->asker.is_console};
    for (uint32_t id = 0; id < MAX_PLAYERS; id++) {
        PlayerInfo info;
        if (!sessions_player(host->sessions, id, &info)) continue;
        names[id] = info.name;
        players[context.player_count++] =
            (CommandPlayer){id, admission_address(host->admission, info.peer), names[id].text};
    }
    return command_parse(command, line, &context, error);
}

void commands_obey(Host *host, Asker asker, const char *line) {
    const Request *request = &(Request){host, asker, clock_now()};
    ConsoleCommand command;
    Error error;
    if (!parse(request, line, &command, &error)) {
        answer(request, "%s", error.message);
        return;
    }
    if (host->cinema && command.kind == COMMAND_RESET) {
        use_lab(request, &command);
        return;
    }
    if (host->cinema
        && (command.kind == COMMAND_SCENE || command.kind == COMMAND_MODE
            || command.kind == COMMAND_BOTS || command.kind == COMMAND_RESUME)) {
        answer(request, "a recording is being shown, and its world cannot be changed");
        return;
    }
    switch (command.kind) {
    case COMMAND_STATUS: show_status(request); break;
    case COMMAND_PLAYERS: show_players(request); break;
    case COMMAND_KICK: kick(request, command.player); break;
    case COMMAND_BAN: ban(request, command.ip); break;
    case COMMAND_UNBAN: unban(request, command.ip); break;
    case COMMAND_BANS: show_bans(request); break;
    case COMMAND_SAY: say(request, command.text); break;
    case COMMAND_SCENE: begin_loading(request, command.text); break;
    case COMMAND_RESET: begin_loading(request, NULL); break;
    case COMMAND_MODE: set_mode(request, command.mode); break;
    case COMMAND_BOTS: set_bots(request, command.bots); break;
    case COMMAND_RESUME: resume(request); break;
    case COMMAND_LISTEN: listen_on(request, command.ip); break;
    case COMMAND_PASSWORD: set_password(request, command.text); break;
    case COMMAND_QUIT: stop_request(); break;
    case COMMAND_HELP: show_help(request, command.topic); break;
    case COMMAND_NOTHING: break;
    default: use_lab(request, &command); break;
    }
}

/// Not for a seek that a player has taken over, who could keep it up for ever.
static bool is_console_kept_waiting(Host *host) {
    if (host->loader || (host->saver && host->saver_asker.is_console)) return true;
    if (!host->lab_use.owes_console_time) return false;
    bool is_seeking =
        host->cinema ? cinema_status(host->cinema).is_seeking : host->lab.control.is_seeking;
    if (is_seeking && host->lab_use.has_console_asked_last) return true;
    host->lab_use.owes_console_time = false;
    log_answer(host_lab_describe(host).text);
    return false;
}

void commands_attend(Host *host) {
    if (is_console_kept_waiting(host)) return;
    TypedLine line;
    if (!console_take_line(&line)) return;
    if (line.fault) {
        log_answer(line.fault);
        return;
    }
    TypedLine logged = line;
    command_hide_secret(logged.text);
    log_debug("command: the console: %s", logged.text);
    commands_obey(host, (Asker){.is_console = true, .is_admin = true}, line.text);
}
