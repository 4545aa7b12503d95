#include "server/lab/measurement/accounts.h"

#include <string.h>

/// Visiting the contacts costs more than the sums. For each this many bodies that move, the deepest
/// overlap is measured one step less often.
enum { BODIES_PER_SKIPPED_STEP = 2000 };

static void deepen(void *context, const tp_contact *contact) {
    float *overlap = context;
    for (int i = 0; i < contact->point_count; i++)
        *overlap = float_max(*overlap, -contact->points[i].gap);
}

static void measure_overlap(Accounts *accounts, const Game *game) {
    if (accounts->tick % (1 + accounts->audit.moved.count / BODIES_PER_SKIPPED_STEP) != 0) return;
    accounts->overlap = 0;
    tp_world_visit_contacts(game->world, false, deepen, &accounts->overlap);
}

static uint32_t count_shots(const Game *game) {
    uint32_t count = 0;
    for (size_t i = 0; i < game->spawned.count; i++)
        count += game_shot(game, game->spawned.items[i]) != NULL;
    return count;
}

static Vec3 vec3_from_doubles(const double v[3]) {
    return vec3((float)v[0], (float)v[1], (float)v[2]);
}

static void post(Accounts *accounts, const TickResult *tick_result) {
    const Audit *audit = &accounts->audit;
    measure_overlap(accounts, tick_result->game);
    LedgerEntry entry = {.tick = accounts->tick,
                         .kinetic_energy = (float)audit->totals.kinetic_energy,
                         .potential_energy = (float)audit->totals.potential_energy,
                         .unexplained_energy = (float)audit->gain,
                         .allowance = (float)audit->allowance,
                         .momentum = vec3_from_doubles(audit->totals.momentum),
                         .angular_momentum = vec3_from_doubles(audit->totals.angular_momentum),
                         .deepest_overlap = accounts->overlap,
                         .step_seconds = (float)tick_result->step_time * 1e-9f,
                         .shots =
                             tick_result->game->is_tick_open ? 0 : count_shots(tick_result->game)};
    array_push(&accounts->postings, (Posting){++accounts->last_serial, entry});
}

/// Drops the entries that a rewind has undone, and those that are too old.
static void trim(Accounts *accounts) {
    Posting *postings = accounts->postings.items;
    size_t first = 0, end = accounts->postings.count;
    while (end > 0 && postings[end - 1].entry.tick > accounts->tick) end--;
    while (first < end && accounts->tick - postings[first].entry.tick >= LEDGER_TICKS) first++;
    if (first > 0) memmove(postings, postings + first, (end - first) * sizeof *postings);
    accounts->postings.count = end - first;
}

void accounts_show(Accounts *accounts, const TickResult *tick_result) {
    if (accounts->is_open && tick_result->news == TICK_STILL) return;
    if (accounts->is_open && tick_result->news == TICK_STEPPED
        && tick_result->time.tick == accounts->tick + 1)
        audit_step(&accounts->audit, tick_result->game);
    else
        audit_start(&accounts->audit, tick_result->game);
    accounts->is_open = true;
    accounts->tick = tick_result->time.tick;
    trim(accounts);
    size_t count = accounts->postings.count;
    if (count == 0 || accounts->postings.items[count - 1].entry.tick < accounts->tick)
        post(accounts, tick_result);
}

void accounts_close(Accounts *accounts) {
    accounts->is_open = false;
    array_clear(&accounts->postings);
}

void accounts_free(Accounts *accounts) {
    array_free(&accounts->postings);
    audit_free(&accounts->audit);
}
