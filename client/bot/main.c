// topple-bots: joins a server with headless players, and reports how their shots fared.
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "client/bot/opponent.h"
#include "client/bot/view_trace.h"
#include "client/connection/connection.h"
#include "common/base/memory.h"
#include "common/base/progress.h"
#include "common/base/stop.h"
#include "common/base/trace_file.h"
#include "common/net/transport/transport.h"

// ---- The command line ----

enum { MAX_BOTS = 256 };

typedef struct {
    Address server;
    int64_t count, seed, every;
    double duration;  // s
    BotConfig config;
    bool are_opponents;   // who ignore `config`, and have names of their own
    JoinOptions joining;  // each bot's number is added to the name
    const char *trace;
} BotFlags;

#define MAX_SECONDS 1e8
#define MIN_FIRE_RATE 1e-6

static const CliManual MANUAL = {
    .title = "join a Topple server with headless players",
    .description = "Each runs the client's own session code, flies about, and fires all four shots "
                   "at bodies. The report has connected, shots_sent, shots_accepted and "
                   "shots_refused.",
    .examples =
        (const CliEntry[]){
            {"topple-bots localhost --count 8 --duration 60",
             "Load the topple-server on this machine for a minute."},
            {"topple-bots localhost:7000 --count 1 --duration 10 --lag 100 --loss 5",
             "Try one on another port, over a bad link."},
            {0},
        },
    .environment =
        (const CliEntry[]){
            {PASSWORD_VARIABLE, "The server's password, or its admins', without --password-file."},
            {0},
        },
    .failure = "A bot was refused or lost its connection, the server could not prove the password, "
               "or the trace could not be written.",
    .see_also = "topple-server topple-soak",
};

static bool parse_numbers(const char *text, float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtof(text, &end);
        if (end == text || !isfinite(numbers[i]) || *end != (i + 1 < count ? ',' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}

static bool parse_camera(const char *text, Pose *camera, Error *error) {
    float n[7];
    if (!parse_numbers(text, n, COUNT_OF(n)))
        return error_fail(error, "--camera: \"%s\" is not seven numbers; use X,Y,Z,QX,QY,QZ,QW",
                          text);
    *camera = (Pose){{n[0], n[1], n[2]}, {n[3], n[4], n[5], n[6]}};
    if (fabsf(n[0]) > CAMERA_RANGE || fabsf(n[1]) > CAMERA_RANGE || fabsf(n[2]) > CAMERA_RANGE)
        return error_fail(error, "--camera: the position must be within %.0f m along each axis",
                          (double)CAMERA_RANGE);
    if (!isnormal(quat_dot(camera->orientation, camera->orientation)))
        return error_fail(error, "--camera: QX,QY,QZ,QW is no rotation; 0,0,0,1 looks along -Z");
    camera->orientation = quat_normalise(camera->orientation);
    return true;
}

/// As cli_read: returns false after printing the help or an error.
static bool bot_flags_read(BotFlags *flags, int argc, char **argv, ExitStatus *status) {
    *flags = (BotFlags){.seed = 1, .every = 1, .config = {.fire_rate = -1, .fire_for = -1}};
    const char *server = NULL, *camera = NULL, *name = NULL, *password_file = NULL;
    const CliOption options[] = {
        {"ADDRESS[:PORT]", .help = "the server (default port " SPELL(DEFAULT_PORT) ")",
         .text = &server, .required = true},
        {"--count", "N", "how many bots", .integer = &flags->count, .min = 1, .max = MAX_BOTS,
         .required = true},
        {"--duration", "SECONDS", "how long they play", .number = &flags->duration,
         .max = MAX_SECONDS, .required = true},
        {"--opponents", .help = "play like people, under names of their own",
         .toggle = &flags->are_opponents},
        {"--name", "NAME", "call them NAME 1, NAME 2 and so on (default bot)", .text = &name},
        PASSWORD_OPTION(&password_file),
        {"--seed", "N", "decides where they fly and aim (default 1)", .integer = &flags->seed,
         .max = 1e15},
        {"--fire-rate", "PER_SECOND", "shots by each, as far as cooldowns allow (default 2)",
         .number = &flags->config.fire_rate, .max = 1000},
        {"--fire-for", "SECONDS", "stop firing after this long", .number = &flags->config.fire_for,
         .max = MAX_SECONDS},
        {"--camera", "X,Y,Z,QX,QY,QZ,QW", "hold every bot at this pose", .text = &camera},
        LINK_FAULT_OPTIONS(&flags->joining.faults),
        {"--trace", "FILE", "write what the first bot sees there, as JSON Lines",
         .text = &flags->trace},
        {"--every", "K", "trace every Kth tick (default 1)", .integer = &flags->every, .min = 1,
         .max = 1e9},
    };
    CliCommand command = {
        "topple-bots",
        "Joins a server with players that fly and fire, and prints a report in JSON.", options,
        COUNT_OF(options), &MANUAL};
    if (!cli_read(&command, argc, argv, status)) return false;

    bool sets_play = name || camera || flags->config.fire_rate >= 0 || flags->config.fire_for >= 0;
    if (flags->config.fire_rate < 0) flags->config.fire_rate = 2;
    if (flags->config.fire_for < 0) flags->config.fire_for = MAX_SECONDS;
    if (flags->config.fire_rate < MIN_FIRE_RATE) flags->config.fire_rate = 0;
    flags->config.holds_camera = camera != NULL;
    flags->joining.name = name_from(name ? name : "bot");
    Error error;
    if (flags->are_opponents && sets_play)
        error_set(&error, "--opponents choose for themselves; leave out --name, --camera, "
                          "--fire-rate and --fire-for");
    else if (address_parse(server, &flags->server, &error)
             && password_read(&flags->joining.password, password_file, PASSWORD_VARIABLE, &error)
             && (!camera || parse_camera(camera, &flags->config.camera, &error)))
        return true;
    *status = error_report(&error, EXIT_STATUS_BAD_INPUT);
    return false;
}

// ---- Playing ----

// Each bot has a turn 30 times a second, which is as often as updates come. They take their turns
// in batches, so as not to hold up a server on the same machine for long.
enum { BATCHES = 4, ROUNDS_PER_SECOND = 30 * BATCHES };

/// After the duration, for the verdicts on the last shots.
#define LINGER (5 * SECOND)

typedef struct {
    Connection *connections[MAX_BOTS];
    Bot bots[MAX_BOTS];
    Opponent opponents[MAX_BOTS];  // who play instead, if asked for
    size_t count;
    Connection *refusing;  // the first to find that the server cannot prove the password
    FILE *trace_claim;
    ViewTrace trace;  // off until the first bot is let in
} BotGroup;

typedef struct {
    size_t connected, joining, playing;
    uint64_t sent, accepted, refused, pending;
    const Connection *ended;  // the first that has
} BotTotals;

// Appending shows that the path can be written, and spares what is there. The file is held open, or
// the reader of a named pipe would see it end before the trace begins.
static bool claim_trace(BotGroup *group, const char *path, Error *error) {
    if (!path) return true;
    if (!trace_file_check_not_csv(path, error) || !trace_file_may_replace(path, error))
        return false;
    group->trace_claim = fopen(path, "ae");
    return group->trace_claim
           || error_fail(error, "%s: cannot write the trace: %s", path, strerror(errno));
}

static bool trace_first_bot(BotGroup *group, const BotFlags *flags, Error *error) {
    ClientSession *session = connection_session(group->connections[0]);
    if (client_session_state(session) != CLIENT_PLAYING) return true;
    if (!group->trace.file && !view_trace_open(&group->trace, flags->trace, flags->every, error))
        return false;
    return view_trace_update(&group->trace, session, clock_now(), error);
}

static Name name_for_bot(const Name *stem, size_t number) {
    char suffix[24];
    snprintf(suffix, sizeof suffix, " %zu", number);
    return name_with_suffix(stem, suffix);
}

static bool connect_all(BotGroup *group, const BotFlags *flags, Error *error) {
    Address server = flags->server;
    if (!transport_resolve(&server, error)) return false;
    Random random = {(uint64_t)flags->seed};
    for (; group->count < (size_t)flags->count; group->count++) {
        group->bots[group->count] = bot_create(flags->config, random_bits(&random));
        JoinOptions joining = flags->joining;
        joining.name = name_for_bot(&joining.name, group->count + 1);
        if (flags->are_opponents) {
            group->opponents[group->count] = opponent_create(random_bits(&random));
            joining.name = opponent_name((uint64_t)flags->seed + group->count);
        }
        Connection *connection = connection_open(&server, &joining, random_bits(&random), error);
        if (!connection) return false;
        group->connections[group->count] = connection;
    }
    return true;
}

static BotTotals totals_of(const BotGroup *group) {
    BotTotals totals = {0};
    for (size_t i = 0; i < group->count; i++) {
        const ClientSession *session = connection_session(group->connections[i]);
        ClientStats stats = client_session_stats(session);
        ClientState state = client_session_state(session);
        totals.connected += client_session_world(session) != NULL;
        totals.joining += state == CLIENT_JOINING;
        totals.playing += state == CLIENT_PLAYING;
        totals.sent += stats.shots_sent;
        totals.accepted += stats.shots_accepted;
        totals.refused += stats.shots_refused;
        if (state == CLIENT_PLAYING)
            totals.pending += stats.shots_sent - stats.shots_accepted - stats.shots_refused;
        if (!totals.ended && state == CLIENT_ENDED) totals.ended = group->connections[i];
    }
    return totals;
}

static bool is_over(const BotGroup *group, Nanoseconds overtime) {
    if (group->refusing)
        return client_session_state(connection_session(group->refusing)) == CLIENT_ENDED;
    BotTotals totals = totals_of(group);
    if (totals.joining > 0) return false;
    return totals.playing == 0 || overtime >= (totals.pending > 0 ? LINGER : 0);
}

static void take_turn(BotGroup *group, size_t bot, const BotFlags *flags, Nanoseconds end) {
    Connection *connection = group->connections[bot];
    // Each further answer that a bot read would be one more guess for a false server.
    if (group->refusing && group->refusing != connection) return;
    Nanoseconds now = clock_now();
    ClientSession *session = connection_session(connection);
    if (now < end && flags->are_opponents)
        opponent_play(&group->opponents[bot], session, now);
    else if (now < end)
        bot_play(&group->bots[bot], session, now);
    connection_service(connection, now);
    if (secure_channel_has_refused(connection_channel(connection))) group->refusing = connection;
}

static bool play(BotGroup *group, const BotFlags *flags, Error *error) {
    Nanoseconds due = clock_now(), end = due + time_from_seconds(flags->duration);
    Progress progress = progress_start_beside("playing", flags->trace);
    bool is_traced = true;
    for (size_t round = 0; is_traced && !stop_is_requested() && !is_over(group, due - end);
         round++) {
        // The first may be traced, and keeps time as closely as a player's window does.
        for (size_t i = 0; i < group->count; i++)
            if (i == 0 || i % BATCHES == round % BATCHES) take_turn(group, i, flags, end);
        is_traced = trace_first_bot(group, flags, error);
        if (flags->duration > 0)
            progress_update(&progress, 1 - time_to_seconds(end - due) / flags->duration);
        due += SECOND / ROUNDS_PER_SECOND;
        if (due < clock_now()) due = clock_now();
        clock_sleep_until(due);
    }
    progress_clear(&progress);
    return is_traced;
}

static bool report(const BotGroup *group, const Address *server, Error *error) {
    BotTotals totals = totals_of(group);
    printf("{\"connected\": %zu, \"shots_sent\": %" PRIu64 ", \"shots_accepted\": %" PRIu64
           ", \"shots_refused\": %" PRIu64 "}\n",
           totals.connected, totals.sent, totals.accepted, totals.refused);
    if (fflush(stdout) != 0) return error_fail(error, "cannot write the report to standard output");
    const Connection *cause = group->refusing ? group->refusing : totals.ended;
    if (!cause) return true;
    Disconnection disconnection = secure_channel_disconnection(connection_channel(cause));
    error_set(error, "%s:%u: %s%s", server->host, server->port, disconnection.reason.message,
              disconnection.is_server_open ? "; to join it all the same, leave out --password-file "
                                             "and " PASSWORD_VARIABLE
                                           : "");
    size_t ended = group->refusing ? group->count : group->count - totals.playing - totals.joining;
    if (ended < group->count) error_prefix(error, "%zu of %zu bots: ", ended, group->count);
    return false;
}

int main(int argc, char **argv) {
    BotFlags flags;
    ExitStatus status = EXIT_STATUS_OK;
    if (!bot_flags_read(&flags, argc, argv, &status)) return (int)status;

    Error error;
    BotGroup group = {0};
    if (!claim_trace(&group, flags.trace, &error))
        return (int)error_report(&error, EXIT_STATUS_BAD_INPUT);
    stop_catch_signals();
    bool succeeded = connect_all(&group, &flags, &error) && play(&group, &flags, &error)
                     && report(&group, &flags.server, &error);
    status = succeeded ? EXIT_STATUS_OK : error_report(&error, EXIT_STATUS_FAILED);

    for (size_t i = 0; i < group.count; i++) {
        connection_close(group.connections[i]);
        opponent_destroy(&group.opponents[i]);
    }
    if (group.trace_claim) fclose(group.trace_claim);
    if (!view_trace_close(&group.trace, &error) && succeeded)
        status = error_report(&error, EXIT_STATUS_FAILED);
    return (int)status;
}
