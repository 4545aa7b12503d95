// The recent past of one game: a checkpoint now and then, and a journal of every command since the
// oldest. From those, any tick of the last REWIND_TICKS can be had again, to the bit. A live game
// rewinds by it, and the replayer repeats a recorded rewind by it. Ticks here are the game's own.
#pragma once

#include "server/timeline/checkpoints.h"

typedef struct {
    uint64_t tick;
    GameCommand command;
} JournalEntry;

/// Others read the first two fields. All zeroes is a history that has not started.
typedef struct {
    uint64_t first;  // never falls: it is the start, or REWIND_TICKS before the furthest `last`
    uint64_t last;

    uint32_t spacing;
    Checkpoints checkpoints;
    ARRAY(JournalEntry) journal;
    Game copy;  // which a seek steps, so that the game stays as it is meanwhile
    bool is_copy_valid;
    GameCommands commands;  // scratch
} History;

/// Begins at the game's present tick, which is not open. Checkpoints are `spacing` ticks apart, or
/// further in a world too large for CHECKPOINT_BUDGET_BYTES.
void history_start(History *history, const Game *game, uint32_t spacing);

static inline bool history_has_started(const History *history) {
    return history->checkpoints.list.count > 0;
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
