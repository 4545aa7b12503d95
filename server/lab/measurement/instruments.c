#include "server/lab/measurement/instruments.h"

#include "common/base/memory.h"

// The least ticks between two gatherings, and between two inspections. Both visit the whole world,
// so a large one gets a tick more for each so many of its entities.
enum {
    SURVEY_TICKS = 6,
    ENTITIES_PER_SURVEY_TICK = 500,
    INSPECTION_TICKS = 4,
    ENTITIES_PER_INSPECTION_TICK = 1500,
};

#define LONG_AGO (-INT32_MAX)

Instruments *instruments_create(void) {
    Instruments *instruments = memory_allocate(1, sizeof *instruments);
    instruments->gathered_at = instruments->inspected_at = LONG_AGO;
    atomic_init(&instruments->ranked_count, 0);
    return instruments;
}

void instruments_destroy(Instruments *instruments) {
    if (!instruments) return;
    world_marks_free(&instruments->marks);
    inspector_free(&instruments->inspector);
    ledger_history_free(&instruments->ledger);
    free(instruments);
}

static int64_t larger(int64_t a, size_t b) {
    return a > (int64_t)b ? a : (int64_t)b;
}

static void note_changes(Instruments *instruments, const TickResult *tick_result) {
    const Game *game = tick_result->game;
    if (tick_result->change == TICK_STEPPED)
        instruments->has_moved = game->entities.spawned.count > 0
                                 || game->entities.removed.count > 0
                                 || tp_world_moved_bodies(game->world, NULL, 0) > 0;
    if (tick_result->change == TICK_JUMPED) instruments->has_moved = true;
    if (tick_result->change != TICK_STILL && instruments->has_moved)
        instruments->changed_at = instruments->now;
    instruments->is_still = tick_result->speed == 0 || !instruments->has_moved;
    instruments->time = tick_result->time;
}

static void survey(Instruments *instruments, const Game *game, uint32_t shows, size_t subscribers,
                   SlotMap slots) {
    WorldMarks *marks = &instruments->marks;
    bool is_stale = instruments->gathered_at < instruments->changed_at;
    if ((is_stale || shows & ~marks->shows)
        && instruments->now - instruments->gathered_at >= instruments->survey_interval) {
        world_marks_gather(marks, game, shows, slots);
        instruments->gathered_at = instruments->now;
        is_stale = false;
        // The last reporter to get its turn should still have half of the interval to send in.
        size_t turns = subscribers * marks->spheres.count / RANKED_PER_TICK;
        instruments->survey_interval = larger(
            larger(SURVEY_TICKS, game->entities.count / ENTITIES_PER_SURVEY_TICK), 2 * turns);
    }
    if (!is_stale) instruments->survey_tick = instruments->time.tick;
    atomic_store(&instruments->ranked_count, 0);
}

static void inspect(Instruments *instruments, const Game *game, const Interest *interests,
                    size_t count, SlotMap slots) {
    if (instruments->now - instruments->inspected_at
        < larger(INSPECTION_TICKS, game->entities.count / ENTITIES_PER_INSPECTION_TICK))
        return;
    bool is_due = instruments->inspected_at < instruments->changed_at;
    for (size_t i = 0; i < count && !is_due; i++)
        is_due = interest_inspects(interests[i])
                 && !inspector_find(&instruments->inspector, interests[i].slot);
    if (!is_due) return;
    inspector_inspect(&instruments->inspector, game, interests, count, slots);
    instruments->inspected_at = instruments->now;
}

void instruments_update(Instruments *instruments, const TickResult *tick_result,
                        const Interest *interests, size_t count, SlotMap slots) {
    instruments->now++;
    uint32_t shows = 0;
    size_t surveying = 0, inspecting = 0;
    for (size_t i = 0; i < count; i++) {
        shows |= interests[i].shows;
        surveying += (interests[i].shows & SURVEY_SHOWS) != 0;
        inspecting += interest_inspects(interests[i]);
    }
    if (shows & SHOW_LEDGER)
        ledger_history_update(&instruments->ledger, tick_result);
    else
        ledger_history_close(&instruments->ledger);
    if (shows == 0 && inspecting == 0) {
        instruments->changed_at = instruments->now;
        instruments->has_moved = true;
        return;
    }
    note_changes(instruments, tick_result);
    if (surveying > 0)
        survey(instruments, tick_result->game, shows & SURVEY_SHOWS, surveying, slots);
    if (inspecting > 0) inspect(instruments, tick_result->game, interests, count, slots);
}
