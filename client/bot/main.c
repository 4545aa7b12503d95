// topple-bots: joins a server with headless players, and reports how their shots fared.
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "client/bot/flags.h"
#include "client/bot/opponent.h"
#include "client/bot/view_trace.h"
#include "common/base/output.h"
#include "common/base/progress.h"
#include "common/base/stop.h"
#include "common/net/transport/transport.h"

// Each bot has a turn 30 times a second, which is as often as updates come. They take their turns
// in groups, so as not to hold up a server on the same machine for long.
enum { GROUPS = 4, ROUNDS_PER_SECOND = 30 * GROUPS };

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
} Crowd;

typedef struct {
    size_t connected, joining, playing;
    uint64_t sent, accepted, refused, pending;
    const Connection *ended;  // the first that has
} Tally;

// Appending shows that the path can be written, and spares what is there. The file is held open, or
// the reader of a named pipe would see it end before the trace begins.
static bool claim_trace(Crowd *crowd, const char *path, Error *error) {
    if (!path) return true;
    if (!output_may_replace(path, "{\"tick\"", "trace", error)) return false;
    crowd->trace_claim = fopen(path, "ae");
    return crowd->trace_claim
           || error_fail(error, "%s: cannot write the trace: %s", path, strerror(errno));
}

static bool trace_first_bot(Crowd *crowd, const BotFlags *flags, Error *error) {
    ClientSession *session = connection_session(crowd->connections[0]);
    if (client_session_state(session) != CLIENT_PLAYING) return true;
    if (!crowd->trace.file && !view_trace_open(&crowd->trace, flags->trace, flags->every, error))
        return false;
    return view_trace_update(&crowd->trace, session, clock_now(), error);
}

static Name name_for_bot(const Name *stem, size_t number) {
    char suffix[24];
    snprintf(suffix, sizeof suffix, " %zu", number);
    return name_with_suffix(stem, suffix);
}

static bool gather(Crowd *crowd, const BotFlags *flags, Error *error) {
    Address server = flags->server;
    if (!transport_resolve(&server, error)) return false;
    Random random = {(uint64_t)flags->seed};
    for (; crowd->count < (size_t)flags->count; crowd->count++) {
        crowd->bots[crowd->count] = bot_create(flags->config, random_bits(&random));
        JoinOptions joining = flags->joining;
        joining.name = name_for_bot(&joining.name, crowd->count + 1);
        if (flags->are_opponents) {
            crowd->opponents[crowd->count] = opponent_create(random_bits(&random));
            joining.name = opponent_name((uint64_t)flags->seed + crowd->count);
        }
        Connection *connection = connection_open(&server, &joining, random_bits(&random), error);
        if (!connection) return false;
        crowd->connections[crowd->count] = connection;
    }
    return true;
}

static Tally count_up(const Crowd *crowd) {
    Tally tally = {0};
    for (size_t i = 0; i < crowd->count; i++) {
        const ClientSession *session = connection_session(crowd->connections[i]);
        ClientStats stats = client_session_stats(session);
        ClientState state = client_session_state(session);
        tally.connected += client_session_world(session) != NULL;
        tally.joining += state == CLIENT_JOINING;
        tally.playing += state == CLIENT_PLAYING;
        tally.sent += stats.shots_sent;
        tally.accepted += stats.shots_accepted;
        tally.refused += stats.shots_refused;
        if (state == CLIENT_PLAYING)
            tally.pending += stats.shots_sent - stats.shots_accepted - stats.shots_refused;
        if (!tally.ended && state == CLIENT_ENDED) tally.ended = crowd->connections[i];
    }
    return tally;
}

static bool is_over(const Crowd *crowd, Nanoseconds overtime) {
    if (crowd->refusing)
        return client_session_state(connection_session(crowd->refusing)) == CLIENT_ENDED;
    Tally tally = count_up(crowd);
    if (tally.joining > 0) return false;
    return tally.playing == 0 || overtime >= (tally.pending > 0 ? LINGER : 0);
}

static void take_turn(Crowd *crowd, size_t bot, const BotFlags *flags, Nanoseconds end) {
    Connection *connection = crowd->connections[bot];
    // Each further answer that a bot read would be one more guess for a false server.
    if (crowd->refusing && crowd->refusing != connection) return;
    Nanoseconds now = clock_now();
    ClientSession *session = connection_session(connection);
    if (now < end && flags->are_opponents)
        opponent_play(&crowd->opponents[bot], session, now);
    else if (now < end)
        bot_play(&crowd->bots[bot], session, now);
    connection_service(connection, now);
    if (secure_channel_has_refused(connection_channel(connection))) crowd->refusing = connection;
}

static bool play(Crowd *crowd, const BotFlags *flags, Error *error) {
    Nanoseconds due = clock_now(), end = due + time_from_seconds(flags->duration);
    Progress progress = progress_start_beside("playing", flags->trace);
    bool is_traced = true;
    for (size_t round = 0; is_traced && !stop_is_requested() && !is_over(crowd, due - end);
         round++) {
        // The first may be traced, and keeps time as closely as a player's window does.
        for (size_t i = 0; i < crowd->count; i++)
            if (i == 0 || i % GROUPS == round % GROUPS) take_turn(crowd, i, flags, end);
        is_traced = trace_first_bot(crowd, flags, error);
        if (flags->duration > 0)
            progress_update(&progress, 1 - time_to_seconds(end - due) / flags->duration);
        due += SECOND / ROUNDS_PER_SECOND;
        if (due < clock_now()) due = clock_now();
        clock_sleep_until(due);
    }
    progress_clear(&progress);
    return is_traced;
}

static bool report(const Crowd *crowd, const Address *server, Error *error) {
    Tally tally = count_up(crowd);
    printf("{\"connected\": %zu, \"shots_sent\": %" PRIu64 ", \"shots_accepted\": %" PRIu64
           ", \"shots_refused\": %" PRIu64 "}\n",
           tally.connected, tally.sent, tally.accepted, tally.refused);
    if (fflush(stdout) != 0) return error_fail(error, "cannot write the report to standard output");
    const Connection *cause = crowd->refusing ? crowd->refusing : tally.ended;
    if (!cause) return true;
    Disconnection disconnection = secure_channel_disconnection(connection_channel(cause));
    error_set(error, "%s:%u: %s%s", server->host, server->port, disconnection.reason.message,
              disconnection.is_server_open ? "; to join it all the same, leave out --password-file "
                                             "and " PASSWORD_VARIABLE
                                           : "");
    size_t ended = crowd->refusing ? crowd->count : crowd->count - tally.playing - tally.joining;
    if (ended < crowd->count) error_prefix(error, "%zu of %zu bots: ", ended, crowd->count);
    return false;
}

int main(int argc, char **argv) {
    BotFlags flags;
    ExitStatus status = EXIT_STATUS_OK;
    if (!bot_flags_read(&flags, argc, argv, &status)) return (int)status;

    Error error;
    Crowd crowd = {0};
    if (!claim_trace(&crowd, flags.trace, &error))
        return (int)error_report(&error, EXIT_STATUS_BAD_INPUT);
    stop_catch_signals();
    bool succeeded = gather(&crowd, &flags, &error) && play(&crowd, &flags, &error)
                     && report(&crowd, &flags.server, &error);
    status = succeeded ? EXIT_STATUS_OK : error_report(&error, EXIT_STATUS_FAILED);

    for (size_t i = 0; i < crowd.count; i++) {
        connection_close(crowd.connections[i]);
        opponent_destroy(&crowd.opponents[i]);
    }
    if (crowd.trace_claim) fclose(crowd.trace_claim);
    if (!view_trace_close(&crowd.trace, &error) && succeeded)
        status = error_report(&error, EXIT_STATUS_FAILED);
    return (int)status;
}
