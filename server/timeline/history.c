#include "server/timeline/history.h"

#include <assert.h>
#include <string.h>

/// The window needs a checkpoint for each gap and two more, and a seek needs a copy too.
static uint64_t affordable_spacing(const History *history, const Game *game) {
    size_t copies = CHECKPOINT_BUDGET_BYTES / checkpoint_bytes(game),
           gaps = copies > 3 ? copies - 3 : 1;
    uint64_t spacing = (REWIND_TICKS + gaps - 1) / gaps;
    return spacing > history->spacing ? spacing : history->spacing;
}

static void take_checkpoint(History *history, const Game *game) {
    assert(!game->is_tick_open);
    checkpoints_add(&history->checkpoints, game, game->tick, 0);
}

/// The place of the first entry that is not before `tick`.
static size_t find_entry(const History *history, uint64_t tick) {
    size_t low = 0, high = history->journal.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (history->journal.items[middle].tick < tick)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void forget_before_first(History *history) {
    checkpoints_trim(&history->checkpoints, history->first, history->last);
    size_t dropped = find_entry(history, history->checkpoints.list.items[0].tick);
    if (dropped == 0) return;
    JournalEntry *entries = history->journal.items;
    history->journal.count -= dropped;
    memmove(entries, entries + dropped, history->journal.count * sizeof *entries);
}

void history_start(History *history, const Game *game, uint32_t spacing) {
    // The spacing keeps to the budget, since thinning out could take the oldest checkpoint.
    *history = (History){game->tick, game->tick, spacing, .checkpoints.budget = SIZE_MAX};
    take_checkpoint(history, game);
}

void history_free(History *history) {
    checkpoints_free(&history->checkpoints);
    game_destroy(&history->copy);
    array_free(&history->journal);
    array_free(&history->commands);
    *history = (History){0};
}

void history_add_step(History *history, const Game *game, const GameCommands *commands) {
    assert(game->tick == history->last + 1);
    for (size_t i = 0; commands && i < commands->count; i++)
        array_push(&history->journal, (JournalEntry){history->last, commands->items[i]});
    history->last = game->tick;
    if (history->last - history->first > REWIND_TICKS) history->first++;

    forget_before_first(history);
    uint64_t age = game->tick - checkpoints_find(&history->checkpoints, 0, game->tick)->tick;
    if (age >= affordable_spacing(history, game)) take_checkpoint(history, game);
}

void history_cut(History *history, uint64_t tick) {
    assert(tick >= history->first && tick <= history->last);
    history->last = tick;
    history->journal.count = find_entry(history, tick);
    checkpoints_trim(&history->checkpoints, history->first, tick);
    if (history->copy.tick > tick) history->is_copy_valid = false;
}

const GameCommands *history_commands(History *history, uint64_t tick) {
    array_clear(&history->commands);
    for (size_t i = find_entry(history, tick);
         i < history->journal.count && history->journal.items[i].tick == tick; i++)
        array_push(&history->commands, history->journal.items[i].command);
    return &history->commands;
}

bool history_seek(History *history, Game *game, uint64_t tick) {
    assert(tick >= history->first && tick <= history->last);
    const Game *start = &checkpoints_find(&history->checkpoints, 0, tick)->game;
    if (start->tick == tick) {
        game_copy(game, start);
        return true;
    }

    Game *copy = &history->copy;
    if (!copy->world)
        game_create_copy(copy, start, game->threads);
    else if (!history->is_copy_valid || copy->tick < start->tick || copy->tick > tick)
        game_copy(copy, start);
    history->is_copy_valid = true;
    if (copy->tick < tick) game_step(copy, history_commands(history, copy->tick));
    if (copy->tick < tick) return false;
    game_copy(game, copy);
    return true;
}
