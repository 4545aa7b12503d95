// The recent past of one game: a snapshot now and then, and every command since the oldest. From
// those, any tick in the window can be had again, to the bit. Ticks here are the game's own.
#pragma once

#include "server/game/game.h"

/// For all snapshots together. A large world gets them further apart, and never fewer than three.
#define HISTORY_BYTES (256 << 20)

typedef struct {
    uint64_t tick;
    GameCommand command;
} JournalEntry;

/// Others read the first two fields. All zeroes is a history that has not started.
typedef struct {
    uint64_t first;  // never falls: it is the start, or REWIND_TICKS before the furthest `last`
    uint64_t last;

    uint32_t spacing;
    ARRAY(Game) snapshots;  // oldest first; those past `kept` are spare
    size_t kept;
    ARRAY(JournalEntry) journal;
    Game scout;  // does the stepping of a seek
    bool is_scout_valid;
    GameCommands commands;  // scratch
} History;

/// About what one copy of the game takes.
size_t history_snapshot_bytes(const Game *game);

/// Begins at the game's present tick, which is not open. Snapshots are at least `spacing` ticks
/// apart.
void history_start(History *history, const Game *game, uint32_t spacing);

static inline bool history_has_started(const History *history) {
    return history->kept > 0;
}

/// Leaves it all zeroes.
void history_free(History *history);

/// `game` has just stepped on from `last`. `commands` is all that it was given at that tick, or
/// NULL.
void history_add_step(History *history, const Game *game, const GameCommands *commands);

/// Forgets the future: `tick`, which is in the window, becomes `last`, with no commands.
void history_cut(History *history, uint64_t tick);

/// Those that were given at a tick in the window. They are valid until the next call.
const GameCommands *history_commands(History *history, uint64_t tick);

/// Works towards a tick in the window, by one step at most. Call it until it returns true: only
/// then has it touched `game`, which is now as it was before that tick's commands.
bool history_seek(History *history, Game *game, uint64_t tick);
