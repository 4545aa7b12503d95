#include "server/host/host_orders.h"

#include <inttypes.h>
#include <string.h>

#include "common/base/log.h"
#include "common/base/stop.h"
#include "common/base/text.h"
#include "common/io/clock.h"
#include "server/host/ban_file.h"
#include "server/host/console.h"
#include "server/host/ip.h"
#include "server/host/order.h"

enum { BANS_PER_LINE = 8 };

typedef struct {
    Host *host;
    Asker asker;
    Nanoseconds now;
} Request;

__attribute__((format(printf, 2, 3))) static void answer(const Request *request, const char *format,
                                                         ...) {
    char text[sizeof(Error)];
    va_list arguments;
    va_start(arguments, format);
    text_format_safe(text, sizeof text, format, arguments);
    va_end(arguments);

    Asker asker = request->asker;
    PlayerInfo info;
    if (asker.is_console)
        log_answer(text);
    else if (sessions_player(request->host->sessions, asker.player, &info)
             && info.joined_at == asker.joined_at)
        sessions_tell(request->host->sessions, asker.player, text);
}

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
    DurationSummary ms = durations_summarize(&host->ticks);
    answer(request, "%s on %s:%u, up %s, %u of %u players", figures.name, host->flags.address.host,
           host->flags.address.port, span_of(request->now - host->started_at).text, figures.players,
           figures.max_players);
    answer(request, "scene %s at tick %" PRIu64 ": %zu bodies, %zu awake, %zu shots in flight",
           host->world.scene.name, host->world.game.tick, figures.bodies, figures.bodies_awake,
           figures.shots);
    answer(request, "mode %s", referee_describe(&host->referee, &host->world.game).text);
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
                   ip_text(gate_address(host->gate, info.peer)).text,
                   span_of(request->now - info.joined_at).text,
                   (int)(info.round_trip / MILLISECOND), info.shots_fired,
                   scoreboard_score(&host->referee.board, id), info.is_admin ? "admin" : "player",
                   info.name.text);
    answer(request, "%u of %d players", sessions_stats(host->sessions).players,
           (int)host->flags.max_players);
}

static void show_bans(const Request *request) {
    size_t count;
    const uint32_t *bans = gate_bans(request->host->gate, &count);
    for (size_t first = 0; first < count; first += BANS_PER_LINE) {
        char line[BANS_PER_LINE * sizeof(IpText) + 1], *end = line;
        for (size_t i = first; i < count && i < first + BANS_PER_LINE; i++)
            end += sprintf(end, i == first ? "%s" : " %s", ip_text(bans[i]).text);
        answer(request, "%s", line);
    }
    answer(request, "%zu banned", count);
}

static void show_help(const Request *request) {
    for (const OrderSpec *spec = order_specs; spec < order_specs + ORDER_NOTHING; spec++)
        answer(request, "%s %-*s %s", spec->name, 20 - (int)strlen(spec->name),
               spec->argument ? spec->argument : "", spec->help);
}

// ---- Players ----

static void kick(const Request *request, uint32_t player) {
    Host *host = request->host;
    PlayerInfo info;
    if (!sessions_player(host->sessions, player, &info)) return;
    answer(request, "kicked #%u \"%s\"", player, info.name.text);
    sessions_dismiss(host->sessions, player, FAREWELL_KICKED, host_outbox(host));
    host_send(host, request->now);
}

static void save_bans(const Request *request, const char *change, uint32_t ip) {
    Host *host = request->host;
    size_t count;
    const uint32_t *bans = gate_bans(host->gate, &count);
    Error error;
    bool is_saved =
        host->flags.ban_file && ban_file_write(host->flags.ban_file, bans, count, &error);
    if (host->flags.ban_file && !is_saved) host_fail(host, &error);
    log_info("%s: %s; %zu banned", change, ip_text(ip).text, count);
    answer(request, "%s %s%s", change, ip_text(ip).text, is_saved ? "" : " until the server stops");
}

static void ban(const Request *request, uint32_t ip) {
    Host *host = request->host;
    if (!gate_ban(host->gate, ip, host_outbox(host))) {
        answer(request, "%d addresses are banned, which is the most; unban one first", MAX_BANS);
        return;
    }
    host_send(host, request->now);
    save_bans(request, "banned", ip);
}

static void unban(const Request *request, uint32_t ip) {
    if (gate_unban(request->host->gate, ip))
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
    if (opponents_check_count(count, flags->max_players, &error)
        && opponents_set_count(&host->opponents, count, &flags->address, &flags->password, &error))
        answer(request, "playing with %u bot%s", count, count == 1 ? "" : "s");
    else
        answer(request, "%s", error.message);
}

// ---- Worlds ----

/// `name` is NULL for the present scene.
static void begin_loading(const Request *request, const char *name) {
    Host *host = request->host;
    if (host->loader) {
        answer(request, "a scene is loading already; try again when it has");
        return;
    }
    Error error;
    host->loader = name ? loader_start(name, &host->flags.launch, &error)
                        : loader_restart(&host->world.scene, &host->flags.launch, &error);
    host->loader_asker = request->asker;
    if (!host->loader) answer(request, "%s", error.message);
}

static void finish_loading(Host *host) {
    Request request = {host, host->loader_asker, clock_now()};
    World world;
    Error error;
    bool is_loaded = loader_finish(host->loader, &world, &error);
    host->loader = NULL;
    if (!is_loaded) {
        answer(&request, "%s; the game goes on", error.message);
        return;
    }
    host_change_world(host, &world);
    log_info("new world: %s, with %u bodies", world.scene.name, world.game.body_count);
    answer(&request, "now playing %s", world.scene.name);
}

static void set_mode(const Request *request, Mode mode) {
    Host *host = request->host;
    referee_set_mode(&host->referee, mode);
    log_info("new mode: %s", mode_name(mode));
    answer(request, "the mode is now %s", mode_name(mode));
}

// ---- Orders ----

static bool parse(const Request *request, const char *line, Order *order, Error *error) {
    const Host *host = request->host;
    Name names[MAX_PLAYERS];
    OrderPlayer players[MAX_PLAYERS];
    OrderContext context = {players, .may_name_files = request->asker.is_console};
    for (uint32_t id = 0; id < MAX_PLAYERS; id++) {
        PlayerInfo info;
        if (!sessions_player(host->sessions, id, &info)) continue;
        names[id] = info.name;
        players[context.player_count++] =
            (OrderPlayer){id, gate_address(host->gate, info.peer), names[id].text};
    }
    return order_parse(order, line, &context, error);
}

void orders_obey(Host *host, Asker asker, const char *line) {
    const Request *request = &(Request){host, asker, clock_now()};
    Order order;
    Error error;
    if (!parse(request, line, &order, &error)) {
        answer(request, "%s", error.message);
        return;
    }
    switch (order.kind) {
    case ORDER_STATUS: show_status(request); break;
    case ORDER_PLAYERS: show_players(request); break;
    case ORDER_KICK: kick(request, order.player); break;
    case ORDER_BAN: ban(request, order.ip); break;
    case ORDER_UNBAN: unban(request, order.ip); break;
    case ORDER_BANS: show_bans(request); break;
    case ORDER_SAY: say(request, order.text); break;
    case ORDER_SCENE: begin_loading(request, order.text); break;
    case ORDER_RESET: begin_loading(request, NULL); break;
    case ORDER_MODE: set_mode(request, order.mode); break;
    case ORDER_BOTS: set_bots(request, order.bots); break;
    case ORDER_QUIT: stop_request(); break;
    case ORDER_HELP: show_help(request); break;
    case ORDER_NOTHING: break;
    }
}

void orders_attend(Host *host) {
    if (host->loader) {
        if (loader_is_done(host->loader)) finish_loading(host);
        return;
    }
    if (host->referee.wants_reset) {
        begin_loading(&(Request){.host = host}, NULL);
        if (host->loader) return;
    }
    TypedLine line;
    if (!console_take_line(&line)) return;
    if (line.fault) {
        log_answer(line.fault);
        return;
    }
    log_debug("command: the console: %s", line.text);
    orders_obey(host, (Asker){.is_console = true}, line.text);
}
