// All that a hosted server is made of, and what its ticks and its orders both do with that.
#pragma once

#include "common/base/durations.h"
#include "common/net/discovery/beacon.h"
#include "common/net/transport/transport.h"
#include "server/game/modes/referee.h"
#include "server/host/access/notices.h"
#include "server/host/host_flags.h"
#include "server/host/monitor/event_log.h"
#include "server/host/monitor/metrics.h"
#include "server/host/opponents.h"
#include "server/host/output/trace.h"
#include "server/host/state/autosave.h"
#include "server/host/worlds/file_watch.h"
#include "server/host/worlds/loader.h"
#include "server/host/worlds/saver.h"
#include "server/lab/lab.h"
#include "server/session/admission/admission.h"
#include "server/session/senders.h"
#include "server/timeline/playback/cinema.h"
#include "server/timeline/recording/recorder.h"
#include "server/timeline/recording/recording_file.h"

/// Whom an order came from. All zeroes is nobody.
typedef struct {
    bool is_console, is_admin;  // the console is one
    uint32_t player;
    Nanoseconds joined_at;  // tells that player from a later one with the same number
} Asker;

static inline Asker asker_of(const SessionEvent *event) {
    return (Asker){false, event->info.is_admin, event->player, event->info.joined_at};
}

/// Who may use the lab, and what has lately been said of that.
typedef struct {
    uint32_t admins;   // who are playing
    bool is_in_reach;  // of players: it is open to all, or an admin is here
    bool has_console_asked, has_console_asked_last;
    bool owes_console_time;  // an answer, once its order about time has taken effect
    Nanoseconds history_until;

    Notices notices;
    Bucket refusals[MAX_PLAYERS];
} LabUse;

typedef struct {
    HostFlags flags;
    Name name, scene_name;
    World world;
    Lab lab;
    LabUse lab_use;
    Referee referee;
    Opponents opponents;
    Beacon beacon;

    Transport *transport;
    Admission *admission;
    Sessions *sessions;
    Senders senders;
    GameCommands commands;

    Loader *loader;  // while the next world is being made
    Asker loader_asker;
    StoredGame resumed;  // while the next world is a saved game's; otherwise all zeroes
    FileWatch scene_watch;

    Saver *saver;  // while a world is being saved
    Asker saver_asker;
    uint32_t saves;
    uint64_t next_save_tick;

    Autosave autosave;
    StorePath ban_file;  // --ban-file, or else the state folder's; empty for none

    Cinema *cinema;  // with --watch; the world, the lab and the referee are then unused
    RecordingFile watched;

    Trace trace;
    Recorder *recorder;  // NULL unless asked for, as are the metrics
    RecordingState recording;
    Metrics *metrics;
    EventLog event_log;

    Nanoseconds started_at;
    Durations ticks, steps, rulings, replication;  // over all worlds
    TickTimes tick_times;
    bool is_reloading;        // the loader was started by a change of the scene's file
    bool is_awaiting_viewer;  // the cinema is held at its start
    bool has_failed;          // something went wrong that was logged, and did not stop the game
} Host;

/// The main thread's.
static inline Outbox *host_outbox(Host *host) {
    return &host->senders.items[0].outbox;
}

/// The one that the players are shown, and its scene's name or path.
const Game *host_game(const Host *host);
const char *host_scene_path(const Host *host);

/// One line, for the asker alone.
__attribute__((format(printf, 3, 4))) void host_answer(Host *host, Asker asker, const char *format,
                                                       ...);

/// Seals and sends what is in the outboxes.
void host_send(Host *host, Nanoseconds now);

/// Logs an error that the game survives, and makes the exit status 1.
void host_fail(Host *host, const Error *error);

/// Writes the trace's line for this tick, if one is due.
void host_trace(Host *host);

/// Logs where it listens, and for whom. Scripts and the hosting client read that line.
void host_log_address(const Host *host);

/// Takes over `world`, in place of the present one.
void host_change_world(Host *host, const World *world);

Figures host_figures(const Host *host, Nanoseconds now);
