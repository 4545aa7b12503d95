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

/// Others may set `has_changed`. With no store, every call does nothing and succeeds.
typedef struct {
    Store *store;
    GameOrigin origin;
    GameId id;         // 0 between two games
    bool is_played;    // somebody has fired in this game or changed it, in this run or before
    bool has_changed;  // since the game was last saved

    bool is_urgent;  // a game that has ended waits to be written
    GameId offered;  // as the log last said
    Nanoseconds due_at;
    uint64_t records_saved;  // as Records counts its changes
    bool is_failing;
} Autosave;

/// Locks the folder, and reads the records. Call it once the port is ours: a server that is
/// stopping lets go of its folder before its port, so its successor finds the same one free.
ExitStatus autosave_open(Autosave *autosave, const HostFlags *flags, Records *records,
                         Error *error);

/// Call it before the world or its mode changes, but not for the next round. It saves a played
/// game.
void autosave_end_game(Autosave *autosave, AutosaveSource source);

/// Call it with each new world. Unless a game goes on, it begins an unplayed one.
void autosave_begin_world(Autosave *autosave);

/// The new world is that of `saved`, which the store knew as `id`.
void autosave_note_resumed(Autosave *autosave, GameId id, const StoredGame *saved,
                           const HostFlags *flags);

/// Call it on each tick. `had_commands` says whether a new step was given any.
void autosave_note_tick(Autosave *autosave, const TickResult *result, bool had_commands,
                        const Round *round);

/// Call it between ticks. It saves what has changed once a period, and at once for a new record. It
/// returns false for the first of a run of failures, and tries again later.
bool autosave_update(Autosave *autosave, AutosaveSource source, Nanoseconds now, Error *error);

/// Whether the folder's game is about to change.
bool autosave_is_busy(const Autosave *autosave);

/// Saves what has changed, waits for the disk for `timeout` at most, and closes the store.
bool autosave_finish(Autosave *autosave, AutosaveSource source, Nanoseconds timeout, Error *error);
