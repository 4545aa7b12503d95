#include "server/lab/measurement/ledger_history.h"

#include <string.h>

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
                             tick_result->game->is_tick_open ? 0 : count_shots(tick_result->game)};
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

void ledger_history_update(LedgerHistory *ledger, const TickResult *tick_result) {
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

void ledger_history_close(LedgerHistory *ledger) {
    ledger->is_open = false;
    array_clear(&ledger->entries);
}

void ledger_history_free(LedgerHistory *ledger) {
    array_free(&ledger->entries);
    audit_free(&ledger->audit);
}
