#include "server/host/host.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/progress.h"
#include "common/base/stop.h"
#include "common/system/clock.h"
#include "common/system/disk.h"
#include "server/host/console/console.h"
#include "server/host/host_autosave.h"
#include "server/host/host_cinema.h"
#include "server/host/host_lab.h"
#include "server/host/host_loop.h"
#include "server/host/host_rounds.h"
#include "server/host/host_worlds.h"
#include "server/host/output/report.h"
#include "server/host/state/ban_file.h"
#include "server/timeline/recording/recording_folder.h"

enum { REPORT_PATIENCE_MS = 100 };

// ---- Starting ----

static void create_sessions(Host *host) {
    const HostFlags *flags = &host->flags;
    host->name = name_from(flags->name);
    host->sessions = sessions_create(host_game(host),
                                     (SessionsConfig){.max_players = (uint32_t)flags->max_players,
                                                      .kbit_s = (uint32_t)flags->bandwidth,
                                                      .name = host->name.text});
    senders_start(&host->senders, host->sessions, (uint32_t)host_game(host)->threads);
}

static void create_admission(Host *host) {
    HostFlags *flags = &host->flags;
    AdmissionConfig config = {.password = flags->password.text,
                              .admin_password = flags->admin_password.text,
                              .max_per_address = (uint32_t)flags->max_per_address};
    host->admission = admission_create(host->sessions, &config);
    secret_wipe(&config, sizeof config);
}

static bool open_port(Host *host, Error *error) {
    HostFlags *flags = &host->flags;
    host->transport =
        transport_listen(&flags->address, (size_t)flags->max_players + SPARE_PEERS, error);
    if (!host->transport) return false;
    transport_limit_per_address(host->transport, (uint32_t)flags->max_per_address);
    return true;
}

static bool open_metrics(Host *host, Error *error) {
    if (!host->flags.has_metrics) return true;
    Figures figures = host_figures(host, host->started_at);
    host->metrics = metrics_start(&host->flags.metrics_address, &figures, error);
    return host->metrics != NULL;
}

/// A missing file is made now, so that a path that cannot be written is not found at the first ban.
static bool restore_bans(Host *host, Error *error) {
    const char *path = host->ban_file.text;
    if (host->flags.ban_file && access(path, F_OK) != 0)
        return ban_file_write(path, NULL, 0, error);
    if (!path[0]) return true;
    Ips ips = {0};
    bool is_read = ban_file_read(path, MAX_BANS, &ips, error);
    for (size_t i = 0; i < ips.count; i++)
        admission_ban(host->admission, ips.items[i], host_outbox(host));
    array_free(&ips);
    return is_read;
}

static bool check_apart(const char *path, const char *other, Error *error) {
    if (!disk_is_same_file(path, other)) return true;
    return error_fail(error, "%s: --trace, --record and --ban-file each need a file of their own",
                      path);
}

/// The saved game would replace it.
static bool check_is_not_saved_game(const Host *host, const char *path, Error *error) {
    const Store *store = host->autosave.store;
    return !store || !disk_is_same_file(path, store_path(store, STATE_GAME_FILE).text)
           || error_fail(error, "%s: the state folder needs that name; choose another", path);
}

/// The trace comes last, because opening it empties it.
static bool open_files(Host *host, Error *error) {
    const HostFlags *flags = &host->flags;
    if (flags->ban_file)
        snprintf(host->ban_file.text, sizeof host->ban_file.text, "%s", flags->ban_file);
    else if (host->autosave.store)
        host->ban_file = store_path(host->autosave.store, "bans");
    if (flags->record) {
        host->recorder =
            recording_folder_is_meant(flags->record)
                ? recorder_open_folder(flags->record, flags->record_limit, RECORDER_PERIOD, error)
                : recorder_open(flags->record, RECORDER_LIVE, error);
        if (!host->recorder) return false;
        host->recording = RECORDING_ON;
    }
    return check_apart(flags->record, flags->ban_file, error) && restore_bans(host, error)
           && check_apart(flags->trace, flags->record, error)
           && check_apart(flags->trace, host->ban_file.text, error)
           && trace_open(&host->trace, flags->trace, (uint64_t)flags->every, true, error)
           && check_is_not_saved_game(host, flags->record, error)
           && check_is_not_saved_game(host, flags->trace, error);
}

static void begin_play(Host *host) {
    rounds_begin(host);
    host_lab_begin_world(host);
    host->autosave.has_changed = true;
}

static bool load(Host *host, Error *error) {
    Waiting waiting;
    waiting_begin(&waiting, "loading");
    bool is_loaded =
        host->flags.watch ? host_cinema_open(host, error) : worlds_load_first(host, error);
    waiting_end(&waiting);
    return is_loaded;
}

static ExitStatus prepare(Host *host, Error *error) {
    const HostFlags *flags = &host->flags;
    referee_create(&host->referee, flags->mode, (uint32_t)lround(flags->round * TICKS_PER_SECOND));
    if (!flags->is_resuming && !load(host, error)) return EXIT_STATUS_BAD_INPUT;
    // The ports come first, so that a server that cannot start leaves the files of another alone.
    if (!open_port(host, error)) return EXIT_STATUS_FAILED;
    ExitStatus status = host_autosave_open(host, error);
    if (status != EXIT_STATUS_OK) return status;
    if (flags->is_resuming && !load(host, error)) return EXIT_STATUS_BAD_INPUT;

    host->started_at = clock_now();
    host->event_log = event_log_start(host->started_at);
    create_sessions(host);
    create_admission(host);
    if (host->cinema)
        rounds_name_scene(host);
    else
        begin_play(host);
    if (flags->bots > 0 && !opponents_check_program(error)) return EXIT_STATUS_FAILED;
    if (!open_metrics(host, error)) return EXIT_STATUS_FAILED;
    return open_files(host, error) ? EXIT_STATUS_OK : EXIT_STATUS_BAD_INPUT;
}

static void announce(const Host *host) {
    const HostFlags *flags = &host->flags;
    if (host->metrics)
        log_always("metrics at http://%s:%u/metrics", flags->metrics_address.host,
                   flags->metrics_address.port);
    host_log_address(host);
    if (strcmp(host->name.text, flags->name) != 0)
        log_warning("--name must be plain text of at most %d bytes; it is now \"%s\"",
                    MAX_NAME_BYTES, host->name.text);
    if (flags->is_lab_open) log_info("every player may use the lab");
    Store *store = host->autosave.store;
    if (store && !host->cinema)
        log_info("keeping the state in %s%s", store_folder(store),
                 store_holds_earlier_play(store) && !flags->is_resuming
                     ? "; its saved game is not resumed"
                     : "");
    if (host->recorder)
        log_info("recording to %s%s", flags->record,
                 recording_folder_is_meant(flags->record) ? ", in a new file each hour" : "");
    log_debug("%d threads, %s", host_game(host)->threads,
              tp_simd_name(tp_world_simd(host_game(host)->world)));
}

static void invite_opponents(Host *host) {
    const HostFlags *flags = &host->flags;
    Error error;
    if (!opponents_set_count(&host->opponents, (uint32_t)flags->bots, &flags->address,
                             &flags->password, &error))
        host_fail(host, &error);
}

// ---- Stopping ----

/// The recording's last part is on its way to the disk while the clients are told.
static void finish(Host *host) {
    event_log_sum_up(&host->event_log);
    log_info("stopping, with %u playing", sessions_stats(host->sessions).players);
    recorder_end_world(host->recorder, &host->world.game);
    host_autosave_finish(host);
    transport_close(host->transport, DISCONNECT_SERVER_STOPPED);
    host->transport = NULL;
    Error error;
    if (!recorder_close(host->recorder, &error)) host_fail(host, &error);
    host->recorder = NULL;
    worlds_stop(host);
    if (!trace_finish(&host->trace, &host->world.game, &error)) host_fail(host, &error);
    log_flush();
}

static bool print_report(const Host *host, Error *error) {
    // It may share a full pipe with the log.
    if (poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, REPORT_PATIENCE_MS) == 0)
        return error_fail(error, "cannot write the report: nothing reads standard output");
    SessionsStats stats = sessions_stats(host->sessions);
    json_t *report = report_create(host_game(host), &host->steps);
    report_add_count(report, "ticks", host->steps.count);
    report_add_durations(report, "tick_ms", &host->ticks);
    report_add_durations(report, "replication_ms", &host->replication);
    report_add_durations(report, "rules_ms", &host->rulings);
    report_add_count(report, "rounds", host->referee.rounds_finished);
    report_add_count(report, "players_joined", stats.players_joined);
    report_add_count(report, "shots_fired", stats.shots_fired);
    return report_print(report, error);
}

static void destroy(Host *host) {
    Error ignored;
    recorder_close(host->recorder, &ignored);
    loader_abandon(host->loader);
    stored_game_free(&host->resumed);
    store_close(host->autosave.store);
    metrics_stop(host->metrics);
    transport_close(host->transport, DISCONNECT_SERVER_STOPPED);
    admission_destroy(host->admission);
    if (host->sessions) senders_stop(&host->senders);
    sessions_destroy(host->sessions);
    array_free(&host->commands);
    opponents_destroy(&host->opponents);
    referee_destroy(&host->referee);
    lab_destroy(&host->lab);
    world_destroy(&host->world);
    host_cinema_close(host);
    free(host);
}

static ExitStatus serve(Host *host) {
    stop_catch_signals();
    log_start_writer();
    console_start();
    recorder_begin_world(host->recorder, &host->world.scene, &host->world.game);
    rounds_advertise(host);
    announce(host);
    invite_opponents(host);
    worlds_finish_resuming(host);
    host_trace(host);
    host_run(host);
    finish(host);

    Error error;
    if (!print_report(host, &error)) {
        host_fail(host, &error);
        log_flush();
    }
    return host->has_failed ? EXIT_STATUS_FAILED : EXIT_STATUS_OK;
}

ExitStatus host_serve(const HostFlags *flags) {
    console_reserve_descriptors();
    Host *host = memory_allocate(1, sizeof *host);
    host->flags = *flags;
    Error error;
    ExitStatus status = prepare(host, &error);
    status = status == EXIT_STATUS_OK ? serve(host) : error_report(&error, status);
    destroy(host);
    return status;
}
