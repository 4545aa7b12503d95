#include "server/host/host.h"

#include <string.h>

#include "common/base/cli.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/stop.h"
#include "server/app/launch.h"
#include "server/app/report.h"
#include "server/host/host_loop.h"

typedef struct {
    LaunchFlags launch;
    const char *bind, *trace;
    int64_t port, max_players, bandwidth, every;
} HostFlags;

static bool read_flags(HostFlags *flags, int argc, char **argv, ExitStatus *status) {
    *flags = (HostFlags){.launch.scene = "castle",
                         .bind = "0.0.0.0",
                         .port = DEFAULT_PORT,
                         .max_players = DEFAULT_MAX_PLAYERS,
                         .bandwidth = DEFAULT_BANDWIDTH_KBIT_S,
                         .every = 1};
    const CliOption options[] = {
        {"--scene", "SCENE", "a JSON file, or a built-in scene's name (default castle)",
         .text = &flags->launch.scene},
        {"--bind", "ADDRESS", "listen on this address alone (default: on all)",
         .text = &flags->bind},
        {"--port", "N", "the UDP port, or 0 for a free one (default " SPELL(DEFAULT_PORT) ")",
         .integer = &flags->port, .max = UINT16_MAX},
        {"--max-players", "N", "refuse any more than this (default " SPELL(DEFAULT_MAX_PLAYERS) ")",
         .integer = &flags->max_players, .min = 1, .max = MAX_PLAYERS},
        {"--bandwidth", "KBIT_S",
         "the most to send to each, with headers (default " SPELL(DEFAULT_BANDWIDTH_KBIT_S) ")",
         .integer = &flags->bandwidth, .min = MIN_BANDWIDTH_KBIT_S, .max = MAX_BANDWIDTH_KBIT_S},
        LAUNCH_OPTIONS(&flags->launch),
        {"--trace", "FILE", "write the world's state there, as JSON Lines", .text = &flags->trace},
        {"--every", "K", "trace every Kth tick (default 1)", .integer = &flags->every, .min = 1,
         .max = SCENE_MAX_TICK},
    };
    CliCommand command = {
        "topple-server",
        "Hosts a world for players to join. On Ctrl-C or SIGTERM it prints a report in JSON.",
        options, COUNT_OF(options),
        "Subcommands:\n"
        "  sim    step a scene with no network; see topple-server sim --help\n"
        "\n"
        "Examples:\n"
        "  topple-server\n"
        "  topple-server --scene my.json --port 7000 --max-players 8"};
    return cli_read(&command, argc, argv, status);
}

static bool resolve_bind(const HostFlags *flags, Address *address, Error *error) {
    if (strchr(flags->bind, ':'))
        return error_fail(error, "--bind: \"%s\" is not an IPv4 address; give the port with --port",
                          flags->bind);
    if (!address_parse(flags->bind, address, error) || !transport_resolve(address, error)) {
        error_prefix(error, "--bind: ");
        return false;
    }
    address->port = (uint16_t)flags->port;
    return true;
}

static bool print_report(const Host *host, Error *error) {
    SessionsStats stats = sessions_stats(host->sessions);
    json_t *report = report_create(&host->game, &host->steps);
    report_add_durations(report, "tick_ms", &host->ticks);
    report_add_durations(report, "replication_ms", &host->replication);
    report_add_count(report, "players_joined", stats.players_joined);
    report_add_count(report, "shots_fired", stats.shots_fired);
    return report_print(report, error);
}

/// Hosts the game that `host` already has.
static ExitStatus serve(Host *host, const HostFlags *flags, Address *address) {
    Error error;
    if (host->game.body_count > MAX_BODIES) {
        error_set(&error, "%s: %u bodies are too many to host; use at most %d", flags->launch.scene,
                  host->game.body_count, MAX_BODIES);
        return error_report(&error, EXIT_STATUS_BAD_INPUT);
    }
    // The port comes first, so that a server that cannot start leaves the trace of another alone.
    host->transport = transport_listen(address, (size_t)flags->max_players + SPARE_PEERS, &error);
    if (!host->transport) return error_report(&error, EXIT_STATUS_FAILED);
    if (!trace_open(&host->trace, flags->trace, (uint64_t)flags->every, true, &error))
        return error_report(&error, EXIT_STATUS_BAD_INPUT);
    host->sessions =
        sessions_create(&host->game, (SessionsConfig){(uint32_t)flags->max_players,
                                                      .kbit_s = (uint32_t)flags->bandwidth});
    stop_catch_signals();
    log_info("listening on %s:%u with %u bodies", address->host, address->port,
             host->game.body_count);
    host_run(host);

    ExitStatus status = host->has_failed ? EXIT_STATUS_FAILED : EXIT_STATUS_OK;
    if (!trace_finish(&host->trace, &host->game, &error))
        status = error_report(&error, EXIT_STATUS_FAILED);
    return print_report(host, &error) ? status : error_report(&error, EXIT_STATUS_FAILED);
}

ExitStatus host_main(int argc, char **argv) {
    HostFlags flags;
    ExitStatus status;
    if (!read_flags(&flags, argc, argv, &status)) return status;

    Error error;
    Address address;
    Host host = {0};
    if (!resolve_bind(&flags, &address, &error)
        || !launch_check_output(&flags.launch, flags.trace, &error)
        || !launch_game(&host.game, &flags.launch, &error))
        return error_report(&error, EXIT_STATUS_BAD_INPUT);

    status = serve(&host, &flags, &address);
    transport_close(host.transport, FAREWELL_SERVER_STOPPED);
    sessions_destroy(host.sessions);
    game_destroy(&host.game);
    return status;
}
