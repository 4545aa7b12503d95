#include "server/lab/measurement/instruments.h"

#include <string.h>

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
    instruments->gathered_at = instruments->inspected_at = instruments->bonds_at = LONG_AGO;
    atomic_init(&instruments->ranked_count, 0);
    return instruments;
}

void instruments_destroy(Instruments *instruments) {
    if (!instruments) return;
    world_marks_free(&instruments->marks);
    world_bonds_free(&instruments->bonds);
    inspector_free(&instruments->inspector);
    array_free(&instruments->ledger.entries);
    audit_free(&instruments->ledger.audit);
    array_free(&instruments->counters);
    free(instruments);
}

// ---- The ledger ----

/// Visiting the contacts costs more than the sums. For each this many bodies that move, the deepest
/// overlap is measured one step less often.
enum { BODIES_PER_SKIPPED_STEP = 2000 };

static void deepen(void *context, const tp_contact *contact) {
    float *overlap = context;
    for (int i = 0; i < contact->point_count; i++)
        *overlap = float_max(*overlap, -contact->points[i].gap);
}

static void measure_overlap(LedgerHistory *ledger, const Game *game) {
    if (ledger->tick % (1 + ledger->audit.moved.count / BODIES_PER_SKIPPED_STEP) != 0) return;
    ledger->overlap = 0;
    tp_world_visit_contacts(game->world, false, deepen, &ledger->overlap);
}

static uint32_t count_shots(const Game *game) {
    uint32_t count = 0;
    for (size_t i = 0; i < game->entities.spawned.count; i++)
        count += game_shot(game, game->entities.spawned.items[i]) != NULL;
    return count;
}

static Vec3 vec3_from_doubles(const double v[3]) {
    return vec3((float)v[0], (float)v[1], (float)v[2]);
}

static void add_entry(LedgerHistory *ledger, const TickResult *tick_result) {
    const Audit *audit = &ledger->audit;
    measure_overlap(ledger, tick_result->game);
    LedgerEntry entry = {.tick = ledger->tick,
                         .kinetic_energy = (float)audit->totals.kinetic_energy,
                         .potential_energy = (float)audit->totals.potential_energy,
                         .unexplained_energy = (float)audit->gain,
                         .allowance = (float)audit->allowance,
                         .momentum = vec3_from_doubles(audit->totals.momentum),
                         .angular_momentum = vec3_from_doubles(audit->totals.angular_momentum),
                         .deepest_overlap = ledger->overlap,
                         .step_seconds = (float)tick_result->step_time * 1e-9f,
                         .shots =
                             tick_result->game->is_tick_open ? 0 : count_shots(tick_result->game),
                         .spring_energy = (float)audit->totals.spring_energy,
                         .work = (float)audit->work};
    array_push(&ledger->entries, (NumberedEntry){++ledger->last_serial, entry});
}

/// Drops the entries that a rewind has undone, and those that are too old.
static void trim(LedgerHistory *ledger) {
    NumberedEntry *entries = ledger->entries.items;
    size_t first = 0, end = ledger->entries.count;
    while (end > 0 && entries[end - 1].entry.tick > ledger->tick) end--;
    while (first < end && ledger->tick - entries[first].entry.tick >= LEDGER_TICKS) first++;
    if (first > 0) memmove(entries, entries + first, (end - first) * sizeof *entries);
    ledger->entries.count = end - first;
}

static void ledger_history_update(LedgerHistory *ledger, const TickResult *tick_result) {
    if (ledger->is_open && tick_result->change == TICK_STILL) return;
    if (ledger->is_open && tick_result->change == TICK_STEPPED
        && tick_result->time.tick == ledger->tick + 1)
        audit_step(&ledger->audit, tick_result->game);
    else
        audit_start(&ledger->audit, tick_result->game);
    ledger->is_open = true;
    ledger->tick = tick_result->time.tick;
    trim(ledger);
    size_t count = ledger->entries.count;
    if (count == 0 || ledger->entries.items[count - 1].entry.tick < ledger->tick)
        add_entry(ledger, tick_result);
}

// ---- Each tick ----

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
    if (tick_result->change != TICK_STILL) instruments->stepped_at = instruments->now;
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
        size_t visited = game->entities.count + (shows & SHOW_JOINTS ? game->joints.count : 0);
        instruments->survey_interval =
            larger(larger(SURVEY_TICKS, visited / ENTITIES_PER_SURVEY_TICK), 2 * turns);
    }
    if (!is_stale) instruments->survey_tick = instruments->time.tick;
}

static void survey_bonds(Instruments *instruments, const Game *game) {
    bool is_stale =
        instruments->bonds_at < instruments->stepped_at || instruments->bonds.bodies.count == 0;
    if (!is_stale
        || instruments->now - instruments->bonds_at
               < larger(SURVEY_TICKS, game->body_count / ENTITIES_PER_SURVEY_TICK))
        return;
    world_bonds_gather(&instruments->bonds, game);
    instruments->bonds_at = instruments->now;
}

static void inspect(Instruments *instruments, const Game *game, const Interest *interests,
                    size_t count, SlotMap slots) {
    if (instruments->now - instruments->inspected_at
        < larger(INSPECTION_TICKS, game->entities.count / ENTITIES_PER_INSPECTION_TICK))
        return;
    bool is_due = instruments->inspected_at < instruments->changed_at;
    bool has_stepped = instruments->inspected_at < instruments->stepped_at;
    for (size_t i = 0; i < count && !is_due; i++) {
        if (!interest_inspects(interests[i])) continue;
        const Inspected *body = inspector_find(&instruments->inspector, interests[i].slot);
        is_due = !body || (has_stepped && body->inspection.piece_count > 0);
    }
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
    if (shows & SHOW_LEDGER) {
        ledger_history_update(&instruments->ledger, tick_result);
    } else {
        instruments->ledger.is_open = false;
        array_clear(&instruments->ledger.entries);
    }
    if (shows & SHOW_TIME)
        instruments->shortfalls = counter_history_update(&instruments->counters, tick_result->game,
                                                         tick_result->time.tick);
    else
        array_clear(&instruments->counters);
    if (!(shows & SHOW_BONDS)) array_clear(&instruments->bonds.bodies);
    if (shows == 0 && inspecting == 0) {
        instruments->changed_at = instruments->stepped_at = instruments->now;
        instruments->has_moved = true;
        return;
    }
    note_changes(instruments, tick_result);
    atomic_store(&instruments->ranked_count, 0);
    if (shows & SHOW_BONDS) survey_bonds(instruments, tick_result->game);
    if (surveying > 0)
        survey(instruments, tick_result->game, shows & SURVEY_SHOWS, surveying, slots);
    if (inspecting > 0) inspect(instruments, tick_result->game, interests, count, slots);
}
