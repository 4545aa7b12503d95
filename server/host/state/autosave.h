// Decides when a hosted game and the records go into the state folder.
#pragma once

#include "server/host/state/store.h"

#define AUTOSAVE_PERIOD (60 * SECOND)

/// What there is to save.
typedef struct {
    const SceneText *scene;
    const Game *game;
    const Referee *referee;
    uint32_t bots;
} LiveGame;

/// Its owner sets the first five fields. With no store, every call does nothing and succeeds.
typedef struct {
    Store *store;
    Origin origin;
    bool is_resumed;
    bool is_played;    // somebody has done something in this run
    bool has_changed;  // since the game was last saved

    Nanoseconds due_at;
    uint64_t records_saved;  // as Records counts its changes
    bool is_failing;
} Autosave;

/// Call it between ticks. It saves what has changed once a period, and at once for a new record or
/// if `is_urgent`. It returns false for the first of a run of failures, and tries again later.
bool autosave_attend(Autosave *autosave, LiveGame live, Nanoseconds now, bool is_urgent,
                     Error *error);

/// Saves what has changed, waits for the disk for `patience` at most, and closes the store.
bool autosave_finish(Autosave *autosave, LiveGame live, Nanoseconds patience, Error *error);
