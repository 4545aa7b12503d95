#include "server/host/host.h"

#include <malloc.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/progress.h"
#include "common/base/stop.h"
#include "common/system/clock.h"
#include "server/host/console/console.h"
#include "server/host/console/execute.h"
#include "server/host/output/outputs.h"
#include "server/host/rounds.h"
#include "server/lab/lab.h"
#include "server/timeline/playback/playback.h"
#include "server/timeline/recording/recording_file.h"
#include "server/timeline/recording/recording_folder.h"

/// A late server makes up this much by ticking without a pause, and lets the rest go.
#define MAX_CATCH_UP (100 * MILLISECOND)

// For the disk, when the server stops.
#define STATE_TIMEOUT (3 * SECOND)
#define SAVE_TIMEOUT (500 * MILLISECOND)

/// Only this file sees it. Each part is given the others that it needs, in connect_parts.
typedef struct {
    const HostFlags *flags;
    Failures failures;
    Network network;
    Bans bans;
    StorePath ban_file;
    LabAccess access;
    CommandExecutor executor;
    Monitor monitor;
    Agones *agones;      // NULL outside a fleet
    GameCommands shots;  // scratch
    Timeline *timeline;  // the lab's, or the playback's

    // A live game.
    Worlds worlds;
    Lab lab;
    Referee referee;
    Opponents opponents;
    uint32_t waiting_bots;  // for the player whose game it is, who is to have the start view
    Saver saver;
    Autosave autosave;
    Outputs outputs;

    // Or else, with --watch, a recording.
    Playback *playback;
    RecordingFile watched;
} Host;

// ---- A live game ----

static void set_bots(Host *host, uint32_t count) {
    bool must_wait =
        host->flags->is_embedded && sessions_stats(host->network.sessions).players == 0;
    host->waiting_bots = must_wait ? count : 0;
    if (must_wait) return;
    Error error;
    if (!opponents_set_count(&host->opponents, count, &host->network.address,
                             &host->network.password, &error))
        failures_add(&host->failures, &error);
}

static AutosaveSource state_to_save(const Host *host) {
    const World *world = &host->worlds.present;
    return (AutosaveSource){&world->scene, &world->game, &host->referee,
                            opponents_count(&host->opponents) + host->waiting_bots};
}

/// Brings back the rest of a saved game, whose world has just begun.
static void resume_game(Host *host) {
    const StoredGame *saved = &host->worlds.resumed;
    const Game *game = &host->worlds.present.game;
    progress_restore(&saved->progress, &host->referee, game);
    autosave_note_resumed(&host->autosave, host->worlds.resumed_id, saved, host->flags);
    log_info("resumed: %s, %s", host->referee.scene.text,
             referee_describe(&host->referee, game).text);
    if (!host->flags->names_bots && saved->bots < host->network.max_players)
        set_bots(host, saved->bots);
    worlds_end_resuming(&host->worlds);
}

static void begin_world(Host *host) {
    World *world = &host->worlds.present;
    if (worlds_is_resuming(&host->worlds))
        referee_set_mode(&host->referee, host->worlds.resumed.head.mode);
    network_name_scene(&host->network, world->scene.name);
    rounds_begin(&host->referee, host->network.sessions, &world->game, &host->network.scene_name);
    notices_forget_settings(&host->access.notices);
    lab_destroy(&host->lab);
    lab_create(&host->lab, &world->game,
               (LiveOptions){world->scene.name, host->referee.round.mode == MODE_SANDBOX,
                             recorder_rewind_hooks(&host->outputs.recorder)});
    autosave_begin_world(&host->autosave);
}

static void change_world(Host *host, const World *next) {
    World *world = &host->worlds.present;
    bool is_news = strcmp(world->game.challenge.description, next->game.challenge.description) != 0;
    if (host->worlds.cause != WORLD_NEXT_ROUND)
        autosave_end_game(&host->autosave, state_to_save(host));
    recorder_end_world(host->outputs.recorder, &world->game);
    worlds_replace(&host->worlds, next);
    recorder_begin_world(host->outputs.recorder, &world->scene, &world->game);
    sessions_change_world(host->network.sessions, &world->game, clock_now());
    begin_world(host);
    outputs_trace(&host->outputs, &world->game);
#ifdef __GLIBC__
    malloc_trim(0);  // or a large world's memory would stay with us for good
#endif
    worlds_announce(&host->worlds, host->network.sessions, host->network.scene_name.text);
    const char *description = worlds_description(&host->worlds);
    if (is_news && description[0]) sessions_say(host->network.sessions, description);
    if (worlds_is_resuming(&host->worlds)) resume_game(host);
}

/// Saves what is due, and moves on to the next world.
static void update_live_game(Host *host, Nanoseconds now) {
    Error error;
    if (!autosave_update(&host->autosave, state_to_save(host), now, &error))
        failures_add(&host->failures, &error);
    if (host->waiting_bots > 0) set_bots(host, host->waiting_bots);
    saver_update(&host->saver, 0);
    if (host->monitor.ticks.count % TICKS_PER_SECOND == 0) opponents_update(&host->opponents);

    Worlds *worlds = &host->worlds;
    World next;
    if (worlds->loader) {
        if (worlds_take_next(worlds, host->network.sessions, &next)) change_world(host, &next);
    } else if (host->referee.wants_reset) {
        worlds_load_next_round(worlds);
    } else {
        bool is_editable =
            lab_access_has_users(&host->access) && host->referee.round.mode == MODE_SANDBOX;
        worlds_watch_file(worlds, host->network.sessions, is_editable, now);
    }
}

// ---- A recording ----

static bool open_playback(Host *host, Error *error) {
    PlaybackOptions options = {.waits_for_player = true};
    if (!launch_options(&options.game, &host->flags->launch, error)) return false;
    if (recording_file_open(&host->watched, host->flags->watch, error))
        host->playback = playback_open(recording_file_source(&host->watched), options, error);
    if (recording_file_check(&host->watched, error) && host->playback) return true;
    error_prefix(error, "%s: ", host->flags->watch);
    return false;
}

static void pass_on_notices(Host *host) {
    for (Error notice; playback_take_notice(host->playback, &notice);) {
        log_warning("%s: %s", host->flags->watch, notice.message);
        sessions_say(host->network.sessions, notice.message);
    }
    host->failures.has_any |= playback_has_failed(host->playback);
}

// ---- The tick ----

static TimelineTick step(Host *host, Nanoseconds now) {
    Sessions *sessions = host->network.sessions;
    Audience audience =
        lab_access_begin_tick(&host->access, opponents_count(&host->opponents), now);
    array_clear(&host->shots);
    sessions_take_commands(sessions, timeline_status(host->timeline).game, &host->shots);

    TimelineTick tick = timeline_advance(host->timeline, audience, &host->shots);

    if (tick.is_new_step) durations_add(&host->monitor.steps, (Nanoseconds)tick.result.step_time);
    if (tick.is_new_world) {
        sessions_change_world(sessions, tick.result.game, now);
        network_name_scene(&host->network, timeline_status(host->timeline).scene_name);
    }
    lab_access_publish(&host->access, now);
    if (host->playback) pass_on_notices(host);
    return tick;
}

typedef struct {
    Host *host;
    const TimelineTick *tick;
} Scoring;

static void score(void *context) {
    const Scoring *scoring = context;
    Nanoseconds start = clock_now();
    rounds_observe(&scoring->host->referee, scoring->tick);
    durations_add(&scoring->host->monitor.rules, clock_now() - start);
}

/// The rules and the snapshot both only read the game, so they run side by side.
static void replicate(Host *host, const TimelineTick *tick) {
    Network *network = &host->network;
    Scoring scoring = {host, tick};
    if (!host->playback) senders_begin_task(&network->senders, (Task){score, &scoring});
    Nanoseconds start = clock_now();
    network_take_snapshot(network, &tick->result, start);
    senders_finish_task(&network->senders);
    if (!host->playback) {
        rounds_announce(&host->referee, network->sessions);
        bool had_commands = tick->is_new_step && host->lab.live.new_step.count > 0;
        autosave_note_tick(&host->autosave, &tick->result, had_commands, &host->referee.round);
    }
    senders_run(&network->senders);
    durations_add(&host->monitor.replication, clock_now() - start);
}

static void tell_agones(Host *host, Nanoseconds now) {
    uint32_t players = sessions_stats(host->network.sessions).players;
    uint32_t bots = opponents_count(&host->opponents), people = players > bots ? players - bots : 0;
    if (!agones_tick(host->agones, people, host->network.max_players - bots, now)) stop_request();
}

/// All that no player is waiting for.
static void after_sending(Host *host, const TimelineTick *tick, Nanoseconds start) {
    Network *network = &host->network;
    Game *game = tick->result.game;
    if (tick->is_new_step) outputs_record(&host->outputs, game, &host->lab.live.new_step);
    monitor_add_tick(&host->monitor, start, clock_now());
    event_log_tick(&network->event_log, sessions_stats(network->sessions).pace, clock_now());
    if (tick->result.change == TICK_STEPPED) outputs_trace(&host->outputs, game);

    execute_console(&host->executor);
    for (SessionEvent event; network_take_event(network, &event, start);) {
        rounds_follow_player(&host->referee.board, &event);
        lab_access_follow_player(&host->access, &event, start);
        const char *description = worlds_description(&host->worlds);
        if (event.kind == SESSION_JOINED && description[0])
            sessions_tell(network->sessions, event.player, description);
        if (event.kind == SESSION_COMMAND)
            execute_line(&host->executor, requester_of(network->sessions, &event), event.line.text);
    }
    // After the players' requests, which are about the old world.
    if (!host->playback) update_live_game(host, start);
    network_advertise(network, host->referee.round.mode);
    if (host->agones) tell_agones(host, start);
}

static void tick(Host *host) {
    Nanoseconds now = clock_now();
    network_receive(&host->network, now);
    TimelineTick stepped = step(host, now);
    replicate(host, &stepped);
    network_send(&host->network, now);
    after_sending(host, &stepped, now);
}

/// Returns when a stop is requested, or the duration is over.
static void run(Host *host) {
    double duration = host->flags->duration;
    Nanoseconds due = clock_now(),
                end = duration >= 0 ? due + time_from_seconds(duration) : INT64_MAX;
    for (int64_t ticks = 0; !stop_is_requested(); ticks++) {
        due += time_from_ticks(ticks + 1) - time_from_ticks(ticks);
        Nanoseconds now = clock_now();
        event_log_woke(now - due);
        if (due < now - MAX_CATCH_UP) due = now - MAX_CATCH_UP;
        if (due > end) return;
        clock_sleep_until(due);
        if (!stop_is_requested()) tick(host);
    }
}

// ---- Starting ----

static bool load(Host *host, Error *error) {
    Waiting waiting;
    waiting_begin(&waiting, "loading");
    bool is_loaded = host->flags->watch
                         ? open_playback(host, error)
                         : worlds_load_first(&host->worlds, host->flags, &host->autosave, error);
    waiting_end(&waiting);
    return is_loaded;
}

static void connect_parts(Host *host) {
    const HostFlags *flags = host->flags;
    Store *store = host->autosave.store;
    if (store) host->ban_file = store_path(store, "bans");
    host->bans = (Bans){&host->network, &host->failures, store ? host->ban_file.text : NULL};
    if (flags->ban_file) host->bans.path = flags->ban_file;
    host->saver.folder = flags->save_folder;
    host->outputs.failures = &host->failures;
    host->access = (LabAccess){host->network.sessions,
                               host->timeline,
                               &host->lab.grabs,
                               &host->worlds,
                               &host->saver,
                               &host->referee.round.mode,
                               .is_open_to_all = flags->is_lab_open || flags->watch};
    host->monitor = (Monitor){&host->network, host->timeline, &host->referee,
                              &host->outputs.recording, .started_at = clock_now()};
    host->executor = (CommandExecutor){&host->network,  &host->bans,
                                       host->timeline,  &host->access,
                                       &host->worlds,   &host->saver,
                                       &host->referee,  &host->opponents,
                                       &host->autosave, .monitor = &host->monitor};
}

static void start_parts(Host *host) {
    host->timeline = host->playback ? playback_timeline(host->playback) : &host->lab.live.timeline;
    network_start(&host->network, host->flags,
                  host->playback ? timeline_status(host->timeline).game
                                 : &host->worlds.present.game);
    connect_parts(host);
    if (host->playback)
        network_name_scene(&host->network, timeline_status(host->timeline).scene_name);
    else
        begin_world(host);
}

static bool open_files(Host *host, Error *error) {
    const Store *store = host->autosave.store;
    StorePath saved_game = store ? store_path(store, STATE_GAME_FILE) : (StorePath){""};
    return outputs_open_recording(&host->outputs, host->flags, error)
           && bans_restore(&host->bans, host->flags->ban_file != NULL, error)
           && outputs_open_trace(&host->outputs, host->flags, host->bans.path, saved_game.text,
                                 error);
}

static ExitStatus prepare(Host *host, Error *error) {
    const HostFlags *flags = host->flags;
    host->worlds.launch = &flags->launch;
    referee_create(&host->referee, flags->mode, (uint32_t)lround(flags->round * TICKS_PER_SECOND));
    if (!flags->is_resuming && !load(host, error)) return EXIT_STATUS_BAD_INPUT;
    // The ports come first, so that a server that cannot start leaves the files of another alone.
    if (!network_open(&host->network, flags, error)) return EXIT_STATUS_FAILED;
    ExitStatus status = autosave_open(&host->autosave, flags, &host->referee.records, error);
    if (status != EXIT_STATUS_OK) return status;
    if (flags->is_resuming && !load(host, error)) return EXIT_STATUS_BAD_INPUT;
    start_parts(host);
    if (flags->bots > 0 && !opponents_check_program(error)) return EXIT_STATUS_FAILED;
    if (flags->has_metrics
        && !monitor_serve_metrics(&host->monitor, &flags->metrics_address, error))
        return EXIT_STATUS_FAILED;
    if (flags->agones.port) host->agones = agones_start(flags->agones, error);
    if (flags->agones.port && !host->agones) return EXIT_STATUS_FAILED;
    return open_files(host, error) ? EXIT_STATUS_OK : EXIT_STATUS_BAD_INPUT;
}

static void announce(const Host *host) {
    const HostFlags *flags = host->flags;
    const Game *game = timeline_status(host->timeline).game;
    if (host->monitor.metrics)
        log_always("metrics at http://%s:%u/metrics", host->monitor.metrics_address.host,
                   host->monitor.metrics_address.port);
    network_log_address(&host->network, game);
    if (strcmp(host->network.name.text, flags->name) != 0)
        log_warning("--name must be plain text of at most %d bytes; it is now \"%s\"",
                    MAX_NAME_BYTES, host->network.name.text);
    if (flags->is_lab_open) log_info("every player may use the lab");
    const Store *store = host->autosave.store;
    if (store && !flags->watch) log_info("the state folder is %s", store_folder(store));
    if (flags->record)
        log_info("recording to %s%s", flags->record,
                 recording_folder_is_meant(flags->record) ? ", in a new file each hour" : "");
    log_debug("%d threads, %s", game->threads, tp_simd_name(tp_world_simd(game->world)));
}

static void start(Host *host) {
    World *world = &host->worlds.present;
    stop_catch_signals();
    log_start_writer();
    console_start();
    recorder_begin_world(host->outputs.recorder, &world->scene, &world->game);
    network_advertise(&host->network, host->referee.round.mode);
    announce(host);
    set_bots(host, (uint32_t)host->flags->bots);
    if (worlds_is_resuming(&host->worlds)) resume_game(host);
    outputs_trace(&host->outputs, &world->game);
}

// ---- Stopping ----

/// The recording's last part is on its way to the disk while the clients are told.
static ExitStatus finish(Host *host) {
    Game *game = &host->worlds.present.game;
    Error error;
    event_log_summarise(&host->network.event_log);
    log_info("stopping, with %u playing", sessions_stats(host->network.sessions).players);
    recorder_end_world(host->outputs.recorder, game);
    if (!autosave_finish(&host->autosave, state_to_save(host), STATE_TIMEOUT, &error))
        failures_add(&host->failures, &error);
    network_close(&host->network);
    outputs_close(&host->outputs, game);
    if (!saver_update(&host->saver, SAVE_TIMEOUT))
        log_warning("a world was still being saved, so it may have no file");
    log_flush();
    if (!monitor_print_report(&host->monitor, &error)) {
        failures_add(&host->failures, &error);
        log_flush();
    }
    return host->failures.has_any ? EXIT_STATUS_FAILED : EXIT_STATUS_OK;
}

static void destroy(Host *host) {
    agones_stop(host->agones);
    recorder_close(host->outputs.recorder, &(Error){0});
    store_close(host->autosave.store);
    metrics_stop(host->monitor.metrics);
    network_destroy(&host->network);
    array_free(&host->shots);
    opponents_destroy(&host->opponents);
    referee_destroy(&host->referee);
    lab_destroy(&host->lab);
    worlds_destroy(&host->worlds);
    playback_close(host->playback);
    recording_file_close(&host->watched);
    free(host);
}

ExitStatus host_serve(const HostFlags *flags) {
    console_reserve_descriptors();
    Host *host = memory_allocate(1, sizeof *host);
    host->flags = flags;
    Error error;
    ExitStatus status = prepare(host, &error);
    if (status == EXIT_STATUS_OK) {
        start(host);
        run(host);
        status = finish(host);
    } else {
        error_report(&error, status);
    }
    destroy(host);
    return status;
}
