#include "server/timeline/history.h"

#include <assert.h>
#include <string.h>

/// A body in a pile, with its share of the contacts.
enum { SNAPSHOT_BYTES_PER_ENTITY = 2048 };

size_t history_snapshot_bytes(const Game *game) {
    return sizeof *game + game->entities.count * SNAPSHOT_BYTES_PER_ENTITY
           + game->script.count * sizeof(SceneShot);
}

/// The window needs a snapshot for each gap and two more, and the scout is as large as one.
static uint64_t affordable_spacing(const History *history, const Game *game) {
    size_t copies = HISTORY_BYTES / history_snapshot_bytes(game),
           gaps = copies > 3 ? copies - 3 : 1;
    uint64_t spacing = (REWIND_TICKS + gaps - 1) / gaps;
    return spacing > history->spacing ? spacing : history->spacing;
}

static void take_snapshot(History *history, const Game *game) {
    assert(!game->is_tick_open);
    if (history->kept == history->snapshots.count) array_push(&history->snapshots, (Game){0});
    game_copy(&history->snapshots.items[history->kept++], game);
    // One spare is all that a steady window needs.
    while (history->snapshots.count > history->kept + 1)
        game_destroy(&array_pop(&history->snapshots));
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

static void drop_oldest_snapshot(History *history) {
    Game *snapshots = history->snapshots.items, oldest = snapshots[0];
    history->kept--;
    memmove(snapshots, snapshots + 1, history->kept * sizeof *snapshots);
    snapshots[history->kept] = oldest;

    size_t dropped = find_entry(history, snapshots[0].tick);
    if (dropped == 0) return;
    JournalEntry *entries = history->journal.items;
    history->journal.count -= dropped;
    memmove(entries, entries + dropped, history->journal.count * sizeof *entries);
}

void history_start(History *history, const Game *game, uint32_t spacing) {
    *history = (History){.first = game->tick, .last = game->tick, .spacing = spacing};
    take_snapshot(history, game);
}

void history_free(History *history) {
    for (size_t i = 0; i < history->snapshots.count; i++)
        game_destroy(&history->snapshots.items[i]);
    game_destroy(&history->scout);
    array_free(&history->snapshots);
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

    if (history->kept > 1 && history->snapshots.items[1].tick <= history->first)
        drop_oldest_snapshot(history);
    uint64_t age = game->tick - history->snapshots.items[history->kept - 1].tick;
    if (age >= affordable_spacing(history, game)) take_snapshot(history, game);
}

void history_cut(History *history, uint64_t tick) {
    assert(tick >= history->first && tick <= history->last);
    history->last = tick;
    history->journal.count = find_entry(history, tick);
    while (history->snapshots.items[history->kept - 1].tick > tick) history->kept--;
    if (history->scout.tick > tick) history->is_scout_valid = false;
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
    const Game *start = &history->snapshots.items[history->kept - 1];
    while (start->tick > tick) start--;
    if (start->tick == tick) {
        game_copy(game, start);
        return true;
    }

    Game *scout = &history->scout;
    if (!scout->world)
        game_create_copy(scout, start, game->threads);
    else if (!history->is_scout_valid || scout->tick < start->tick || scout->tick > tick)
        game_copy(scout, start);
    history->is_scout_valid = true;
    if (scout->tick < tick) game_step(scout, history_commands(history, scout->tick));
    if (scout->tick < tick) return false;
    game_copy(game, scout);
    return true;
}
