// Decides when a hosted game and the records go into the state folder.
#pragma once

#include "server/game/tick_result.h"
#include "server/host/host_flags.h"
#include "server/host/state/store.h"

#define AUTOSAVE_PERIOD (60 * SECOND)

/// What there is to save.
typedef struct {
    const SceneText *scene;
    const Game *game;
    const Referee *referee;
    uint32_t bots;
} AutosaveSource;

/// Others may set `is_played` and `has_changed`. With no store, every call does nothing and
/// succeeds.
typedef struct {
    Store *store;
    GameOrigin origin;
    bool is_resumed;
    bool is_played;    // somebody has done something in this run
    bool has_changed;  // since the game was last saved

    Nanoseconds due_at;
    uint64_t records_saved;  // as Records counts its changes
    bool is_failing;
} Autosave;

/// Locks the folder, and reads the records. Call it once the port is ours: a server that is
/// stopping lets go of its folder before its port, so its successor finds the same one free.
ExitStatus autosave_open(Autosave *autosave, const HostFlags *flags, Records *records,
                         Error *error);

/// The game now goes on from `saved`.
void autosave_note_resumed(Autosave *autosave, const StoredGame *saved, const HostFlags *flags);

/// Call it on each tick. `had_commands` says whether a new step was given any.
void autosave_note_tick(Autosave *autosave, const TickResult *result, bool had_commands,
                        const Round *round);

/// Call it between ticks. It saves what has changed once a period, and at once for a new record or
/// if `is_urgent`. It returns false for the first of a run of failures, and tries again later.
bool autosave_update(Autosave *autosave, AutosaveSource source, Nanoseconds now, bool is_urgent,
                     Error *error);

/// Saves what has changed, waits for the disk for `timeout` at most, and closes the store.
bool autosave_finish(Autosave *autosave, AutosaveSource source, Nanoseconds timeout, Error *error);
