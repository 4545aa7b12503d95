#include "server/lab/measurement/counter_history.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

static_assert((int)TP_COUNTER_COUNT <= (int)MAX_SHORTFALLS, "a page can name them all");

enum { WINDOW_TICKS = TICKS_PER_SECOND, KEPT_SAMPLES = REWIND_TICKS + WINDOW_TICKS + 1 };

/// It replaces those that a rewind has undone.
static void add_sample(CounterHistory *history, CounterSample sample) {
    while (history->count > 0 && history->items[history->count - 1].tick >= sample.tick)
        history->count--;
    if (history->count == (size_t)2 * KEPT_SAMPLES) {
        memcpy(history->items, history->items + KEPT_SAMPLES, KEPT_SAMPLES * sizeof sample);
        history->count = KEPT_SAMPLES;
    }
    array_push(history, sample);
}

Shortfalls counter_history_update(CounterHistory *history, const Game *game, uint64_t tick) {
    // A recording of another version is posed and never stepped, so its counters say nothing.
    if (game->steps_run == 0) return (Shortfalls){0};
    CounterSample now = {.tick = tick};
    for (tp_counter counter = 0; counter < TP_COUNTER_COUNT; counter++)
        now.counts[counter] = tp_world_counter(game->world, counter);
    add_sample(history, now);

    size_t end = history->count;
    while (end > 0 && history->items[end - 1].tick + WINDOW_TICKS > tick) end--;
    CounterSample then = end > 0 ? history->items[end - 1] : (CounterSample){0};
    Shortfalls risen = {.ticks = tick - then.tick};
    for (tp_counter counter = 0; counter < TP_COUNTER_COUNT; counter++) {
        if (now.counts[counter] <= then.counts[counter]) continue;
        Shortfall *shortfall = &risen.items[risen.count++];
        snprintf(shortfall->name.text, sizeof shortfall->name.text, "%s", tp_counter_name(counter));
        shortfall->rise = (float)(now.counts[counter] - then.counts[counter]);
    }
    risen.listed_count = risen.count;
    return risen;
}
