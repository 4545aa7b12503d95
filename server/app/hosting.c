// `topple-server` with no subcommand: reads the flags, and hosts a world.

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/trace_file.h"
#include "common/net/transport/transport.h"
#include "common/system/disk.h"
#include "server/app/commands.h"
#include "server/game/modes/referee.h"
#include "server/host/host.h"
#include "server/host/monitor/metrics.h"
#include "server/host/opponents.h"
#include "server/scene/built_in.h"
#include "server/session/admission/limits.h"
#include "server/timeline/recording/recording_folder.h"

#define DEFAULT_NAME "Topple"

/// The flags that need more than the table's checks.
typedef struct {
    const char *mode, *bind, *metrics, *log_level, *password_file, *admin_password_file;
    const char *record_limit;
    int64_t port;
} RawFlags;

static const CliManual MANUAL = {
    .title = "host a world of Topple",
    .description =
        "It runs one world at 60 ticks a second, with or without players, who join with topple "
        "ADDRESS. Once ready, it logs \"listening on ADDRESS:PORT\". Without a password, anyone "
        "who can reach the port may join. For more worlds, start more servers on other ports.\n"
        "The log goes to standard error, and the report to standard output. SIGINT, SIGTERM and "
        "SIGHUP all stop it in the same way: it tells its players and finishes its files.",
    .notes = "While it runs, type help for the console's commands.",
    .examples =
        (const CliEntry[]){
            {"topple-server", "Host the castle for anyone who can reach this machine."},
            {"topple-server --mode versus --bots 3", "Host matches, with three opponents."},
            {"topple-server --lab --record class.topple",
             "Let everyone experiment, and record it."},
            {"topple-server --scene planks --port 7000 --max-players 8",
             "Host a second world, on another port."},
            {"topple-server --password-file secret --resume --metrics 9447",
             "Go on with the last game, for those who know what the file secret holds."},
            {0},
        },
    .environment =
        (const CliEntry[]){
            {PASSWORD_VARIABLE, "The players' password, without --password-file."},
            {ADMIN_PASSWORD_VARIABLE,
             "The admins', without --admin-password-file. The two must differ."},
            {AGONES_PORT_VARIABLE, "The port of the Agones sidecar, which then hears of the "
                                   "server's health and players."},
            {"XDG_STATE_HOME", "Where the state folders are, instead of ~/.local/state."},
            {0},
        },
    .files =
        (const CliEntry[]){
            {"~/.local/state/topple/port-N",
             "The game, the records and the bans of the server on that port, without --state."},
            {"topple-DATE-TIME.json", "A world that was saved as a scene, in the --save-folder."},
            {"/etc/topple/NAME.conf", "The settings of the systemd unit topple-server@NAME. "
                                      "/usr/share/topple/world.conf is a sample."},
            {"/var/lib/topple/NAME", "That unit's state, saved worlds and recordings."},
            {"/usr/share/topple/scene.schema.json", "The JSON Schema of a scene, for editors."},
            {"/usr/share/doc/topple", "The whole manual, as the packages install it."},
            {0},
        },
    .failure = "The port or the state folder is in use, or a trace, a recording, the state or the "
               "bans could not be written.",
    .see_also = "topple topple-bots topple-soak",
};

static bool read_table(HostFlags *flags, RawFlags *raw, const CliSubcommand *subcommands, int argc,
                       char **argv, ExitStatus *status) {
    const CliOption options[] = {
        {"--scene", "SCENE", "a JSON file, or a built-in scene's name (default " DEFAULT_SCENE ")",
         .text = &flags->launch.scene},
        {"--mode", "MODE", "sandbox, par or versus (default sandbox)", .text = &raw->mode,
         .words = "sandbox par versus"},
        {"--round", "SECONDS",
         "how long Versus is played (default " SPELL(DEFAULT_ROUND_SECONDS) ")",
         .number = &flags->round, .min = 1, .max = MAX_ROUND_SECONDS},
        {"--bots", "N", "add this many opponents (default 0)", .integer = &flags->bots,
         .max = MAX_OPPONENTS},
        {"--name", "NAME", "what players see the server called (default " DEFAULT_NAME ")",
         .text = &flags->name},
        {"--bind", "ADDRESS", "listen on this address alone (default: on all)", .text = &raw->bind},
        {"--port", "N", "the UDP port, or 0 for a free one (default " SPELL(DEFAULT_PORT) ")",
         .integer = &raw->port, .max = UINT16_MAX},
        {"--max-players", "N",
         "refuse any more players than this (default " SPELL(DEFAULT_MAX_PLAYERS) ")",
         .integer = &flags->max_players, .min = 1, .max = MAX_PLAYERS},
        {"--max-per-address", "N",
         "connections from one address but loopback (default " SPELL(DEFAULT_MAX_PER_ADDRESS) ")",
         .integer = &flags->max_per_address, .min = 1, .max = MAX_PLAYERS},
        {"--bandwidth", "KBIT_S",
         "the most to send to each player, with headers (default " SPELL(
             DEFAULT_BANDWIDTH_KBIT_S) ")",
         .integer = &flags->bandwidth, .min = MIN_BANDWIDTH_KBIT_S, .max = MAX_BANDWIDTH_KBIT_S},
        {"--password-file", "FILE", "holds the players' password (default: $" PASSWORD_VARIABLE ")",
         .text = &raw->password_file},
        {"--admin-password-file", "FILE",
         "holds the admins' password (default: $" ADMIN_PASSWORD_VARIABLE ")",
         .text = &raw->admin_password_file},
        {"--state", "FOLDER",
         "keep the game, records and bans there (default: under $XDG_STATE_HOME)",
         .text = &flags->state},
        {"--resume", .help = "go on with the game that was last saved there",
         .toggle = &flags->is_resuming},
        {"--embedded", .help = "as topple runs it: bots join second, and --state may be read-only",
         .toggle = &flags->is_embedded},
        {"--ban-file", "FILE", "keep the bans there instead", .text = &flags->ban_file},
        {"--duration", "SECONDS", "stop after this long (default: never)",
         .number = &flags->duration, .max = 1e9},
        {"--grace", "SECONDS",
         "under Agones, stop this long after the last player left (default " SPELL(
             DEFAULT_GRACE_SECONDS) ")",
         .number = &flags->agones.grace, .max = 1e9},
        {"--log-level", "LEVEL", "debug, info, warning or error (default info)",
         .text = &raw->log_level, .words = "debug info warning error"},
        {"--metrics", "[ADDRESS:]PORT", "serve /metrics and /healthz, by default on 127.0.0.1",
         .text = &raw->metrics},
        {"--record", "FILE", "record into a new file, or hourly into a FOLDER/, for replay",
         .text = &flags->record},
        {"--record-limit", "SIZE",
         "delete that folder's oldest recordings beyond this, such as 20G",
         .text = &raw->record_limit},
        {"--lab", .help = "let every player pause, rewind and change the world, not admins alone",
         .toggle = &flags->is_lab_open},
        {"--save-folder", "FOLDER", "where saved worlds go (default: the working folder)",
         .text = &flags->save_folder},
        {"--watch", "FILE", "show that recording, instead of hosting a game",
         .text = &flags->watch},
        LAUNCH_OPTIONS(&flags->launch),
        {"--trace", "FILE", "write the world's state there, as JSON Lines", .text = &flags->trace},
        {"--every", "K", "trace every Kth tick (default 1)", .integer = &flags->every, .min = 1,
         .max = SCENE_MAX_TICK},
    };
    CliManual manual = MANUAL;
    manual.subcommands = subcommands;
    CliCommand command = {
        "topple-server",
        "Hosts a world for players to join. On Ctrl-C or SIGTERM it prints a report in JSON.",
        options, COUNT_OF(options), &manual};
    return cli_read(&command, argc, argv, status);
}

/// Passes on `succeeded`, and names the flag in the error.
static bool of_flag(const char *flag, bool succeeded, Error *error) {
    if (!succeeded) error_prefix(error, "%s: ", flag);
    return succeeded;
}

static bool resolve_bind(const RawFlags *raw, Address *address, Error *error) {
    if (strchr(raw->bind, ':'))
        return error_fail(error, "\"%s\" is not an IPv4 address; give the port with --port",
                          raw->bind);
    if (!address_parse(raw->bind, address, error) || !transport_resolve(address, error))
        return false;
    address->port = (uint16_t)raw->port;
    return true;
}

static bool read_passwords(HostFlags *flags, const RawFlags *raw, Error *error) {
    if (!password_read(&flags->password, raw->password_file, PASSWORD_VARIABLE, error)
        || !password_read(&flags->admin_password, raw->admin_password_file, ADMIN_PASSWORD_VARIABLE,
                          error))
        return false;
    if (!flags->password.text[0] || strcmp(flags->password.text, flags->admin_password.text) != 0)
        return true;
    return error_fail(error, "the two passwords are the same, which would make every player an "
                             "admin; change one");
}

static bool check_trace(const HostFlags *flags, const RawFlags *raw, Error *error) {
    const char *kept[] = {raw->password_file, raw->admin_password_file};
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (disk_is_same_file(flags->trace, kept[i]))
            return error_fail(error, "%s: the trace would overwrite a password; name another file",
                              flags->trace);
    return trace_file_check_not_csv(flags->trace, error)
           && launch_check_output(&flags->launch, flags->trace, error);
}

static bool check_folder(const char *path, Error *error) {
    struct stat folder;
    if (stat(path, &folder) != 0) return error_fail(error, "%s: %s", path, strerror(errno));
    return S_ISDIR(folder.st_mode) || error_fail(error, "%s: not a folder", path);
}

static bool read_record_limit(HostFlags *flags, const char *text, Error *error) {
    if (!text) return true;
    if (!flags->record || !recording_folder_is_meant(flags->record))
        return error_fail(error, "limits a folder of recordings; give one, as in --record games/");
    return recording_folder_parse_limit(text, &flags->record_limit, error);
}

static bool check_watch(const HostFlags *flags, Error *error) {
    const char *other = flags->names_scene            ? "--scene"
                        : flags->launch.iterations    ? "--iterations"
                        : flags->mode != MODE_SANDBOX ? "--mode"
                        : flags->bots > 0             ? "--bots"
                        : flags->record               ? "--record"
                        : flags->trace                ? "--trace"
                                                      : NULL;
    return !flags->watch || !other
           || error_fail(error, "shows a game that is over, so %s cannot go with it", other);
}

ExitStatus hosting_main(const CliSubcommand *subcommands, int argc, char **argv) {
    HostFlags flags = {.name = DEFAULT_NAME,
                       .save_folder = ".",
                       .max_players = DEFAULT_MAX_PLAYERS,
                       .max_per_address = DEFAULT_MAX_PER_ADDRESS,
                       .bandwidth = DEFAULT_BANDWIDTH_KBIT_S,
                       .round = DEFAULT_ROUND_SECONDS,
                       .bots = -1,
                       .duration = -1,
                       .agones.grace = DEFAULT_GRACE_SECONDS,
                       .every = 1};
    RawFlags raw = {.bind = "0.0.0.0", .port = DEFAULT_PORT, .log_level = "info"};
    ExitStatus status;
    if (!read_table(&flags, &raw, subcommands, argc, argv, &status)) return status;

    Error error;
    flags.has_metrics = raw.metrics != NULL;
    flags.asked_port = (uint16_t)raw.port;
    flags.names_scene = flags.launch.scene != NULL;
    if (!flags.names_scene) flags.launch.scene = DEFAULT_SCENE;
    flags.names_mode = raw.mode != NULL;
    flags.names_bots = flags.bots >= 0;
    if (!flags.names_bots) flags.bots = 0;
    if (of_flag("--log-level", log_set_level(raw.log_level, &error), &error)
        && of_flag("--mode", !raw.mode || mode_parse(raw.mode, &flags.mode, &error), &error)
        && of_flag("--bots", opponents_check_count(flags.bots, flags.max_players, &error), &error)
        && of_flag("--bind", resolve_bind(&raw, &flags.address, &error), &error)
        && of_flag("--metrics",
                   !raw.metrics
                       || metrics_parse_address(raw.metrics, &flags.metrics_address, &error),
                   &error)
        && of_flag("--record-limit", read_record_limit(&flags, raw.record_limit, &error), &error)
        && of_flag("--save-folder", check_folder(flags.save_folder, &error), &error)
        && of_flag("--watch", check_watch(&flags, &error), &error)
        && (flags.is_embedded || agones_read_port(&flags.agones.port, &error))
        && read_passwords(&flags, &raw, &error) && check_trace(&flags, &raw, &error))
        return host_serve(&flags);
    return error_report(&error, EXIT_STATUS_BAD_INPUT);
}
