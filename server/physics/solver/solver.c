#include "server/physics/solver/solver.h"
#include "server/physics/dynamics/limit.h"

#include <stdatomic.h>

#include "server/physics/collision/continuous.h"
#include "server/physics/solver/sleep.h"

/// What solver_run works on, for its jobs.
typedef struct {
    Solver *solver;
    const Step *step;
    Bodies *bodies;
    Islands *islands;
    const Pairs *pairs;
} Phase;

/// The least number of substeps above `done` that one of the islands takes, or 0.
static int next_substeps(const Island *islands, size_t count, int done) {
    int next = 0;
    for (size_t i = 0; i < count; i++)
        if (islands[i].substeps > done && (next == 0 || islands[i].substeps < next))
            next = islands[i].substeps;
    return next;
}

/// N: the most that a step can add to a lasting load. What rises needs no support, and what
/// flies by is soon gone.
static float new_load(const Bodies *bodies, const Islands *islands, const Island *island) {
    float most = island->drive_force;
    for (size_t i = 0; i < island->body_count; i++) {
        const Body *body = &bodies->items[island_bodies(islands, island)[i]];
        float gravity = vec3_length(body->acceleration);
        if (gravity <= most * body->inverse_mass) continue;
        float rise = float_max(-vec3_dot(body->velocity, body->acceleration) / gravity, 0);
        float haste = vec3_length(body->velocity) / (0.5f * VIOLENT_SPEED);
        most = float_max(most,
                         gravity / body->inverse_mass / (1 + rise / IMPACT_SPEED + haste * haste));
    }
    return LASTING_WEIGHTS * most;
}

/// Holds each contact's force to `most` N, on top of this share of its last step's.
static void limit_forces(const Phase *phase, const Island *island, float most, float kept) {
    for (size_t i = 0; i < island->contact_count; i++) {
        const Contact *contact = island_contact(phase->islands, island, i);
        Manifold *manifold = &phase->pairs->manifolds.items[contact->slot];
        float *force = manifold->force, total = force[0] + force[1] + force[2] + force[3];
        if (total <= most) continue;
        float share = float_min((kept * contact->force + most) / total, 1);
        for (int j = 0; j < MANIFOLD_POINTS; j++) force[j] *= share;
        manifold->friction_force = vec3_scale(manifold->friction_force, share);
        manifold->twist *= share;
    }
}

/// A force that stops an impact would go on pushing in the next step, when the impact is over. So
/// would one that builds up while a heavy body ploughs deep into light ones.
static void drop_impact_forces(const Phase *phase, const Island *island) {
    bool ploughs = island->pin_weight > 0 && island->deep_overlaps > 0;
    limit_forces(phase, island, new_load(phase->bodies, phase->islands, island), ploughs ? 0 : 1);
}

static void finish_island(const Phase *phase, Island *island) {
    for (size_t i = 0; i < island->body_count; i++)
        phase->solver->history.items[island_bodies(phase->islands, island)[i]].substeps =
            island->substeps;
    if (island->impact_speed > 0 || island->mass_ratio >= PIN_RATIO)
        drop_impact_forces(phase, island);
    mechanisms_finish(phase->step, phase->bodies, phase->islands, island);
    island->is_resting = sleep_is_due(phase->step, phase->bodies, phase->islands, island);
    continuous_mark(phase->bodies, island_bodies(phase->islands, island), island->body_count,
                    island_constraint_work(island) > 0);
}

/// The bodies that are about to be held to the limits of speed and spin.
static uint32_t count_too_fast(const Batch *batch) {
    uint32_t count = 0;
    for (size_t row = 0; row < batch->body_count; row++)
        count += is_too_fast(batch->velocity[row].linear, batch->velocity[row].angular);
    return count;
}

static void solve_task(const Phase *phase, Task task, BatchSolver *scratch, Pool *pool) {
    Island *islands = &phase->islands->list.items[task.first_island];
    size_t count = task.island_count;
    for (size_t i = 0; i < count; i++)
        if (islands[i].has_lost_weight)
            limit_forces(phase, &islands[i], LASTING_WEIGHTS * islands[i].weight, 0);
    const GraphSource source = {phase->step, phase->bodies, phase->islands, phase->pairs,
                                phase->solver->row_of.items};
    for (int substeps = 0; (substeps = next_substeps(islands, count, substeps));) {
        constraint_graph_fill(&scratch->graph, &source, islands, count, substeps);
        batch_solver_run(scratch, phase->bodies, &phase->islands->mechanisms,
                         phase->solver->has_rolling ? phase->solver->rolling_torques.items : NULL,
                         pool);
        islands->speeds_limited += count_too_fast(&scratch->graph.batch);
    }
    for (size_t i = 0; i < count; i++) finish_island(phase, &islands[i]);
}

static void count_shortfalls(uint64_t *counters, const Islands *islands) {
    for (size_t i = 0; i < islands->list.count; i++) {
        const Island *island = &islands->list.items[i];
        counters[TP_SOFT_ISLANDS] += island->is_soft;
        counters[TP_BOUNCES_LOST] += island->bounces_lost;
        counters[TP_IMPACTS_UNFINISHED] += island->impacts_unfinished;
        counters[TP_SPEEDS_LIMITED] += island->speeds_limited;
        counters[TP_DEEP_OVERLAPS] += island->deep_overlaps;
        counters[TP_CONTACTS_DROPPED] += island->contacts_dropped;
    }
}

typedef struct {
    const Phase *phase;
    atomic_size_t next_early;
} TaskStage;

/// Whatever its item, a thread first takes early tasks until none is left.
static void run_task(void *context, size_t item, int thread) {
    TaskStage *stage = context;
    const Phase *phase = stage->phase;
    const Schedule *schedule = &phase->solver->schedule;
    BatchSolver *scratch = &phase->solver->scratch[thread];
    while (atomic_load(&stage->next_early) < schedule->early.count) {
        size_t next = atomic_fetch_add(&stage->next_early, 1);
        if (next < schedule->early.count)
            solve_task(phase, *schedule->early.items[next], scratch, NULL);
    }
    Task task = schedule->tasks.items[item];
    if (!task.is_early) solve_task(phase, task, scratch, NULL);
}

static void survey_task(void *context, size_t item, int thread) {
    (void)thread;
    const Phase *phase = context;
    Task task = phase->solver->schedule.tasks.items[item];
    for (size_t i = 0; i < task.island_count; i++)
        substeps_survey(phase->step, phase->bodies, phase->islands, phase->solver->history.items,
                        &phase->islands->list.items[task.first_island + i]);
}

void solver_free(Solver *solver) {
    schedule_free(&solver->schedule);
    array_free(&solver->row_of);
    array_free(&solver->history);
    array_free(&solver->rolling_torques);
    array_free(&solver->by_load);
    for (int thread = 0; thread < TP_MAX_THREADS; thread++)
        batch_solver_free(&solver->scratch[thread]);
}

void solver_run(Solver *solver, const Step *step, Bodies *bodies, Islands *islands,
                const Pairs *pairs, Budget *budget) {
    Phase phase = {solver, step, bodies, islands, pairs};
    Schedule *schedule = &solver->schedule;
    array_reserve(&solver->row_of, bodies->count);
    schedule_make(schedule, islands, solver->history.items, pool_threads(step->pool));
    pool_run(step->pool, schedule->tasks.count, survey_task, &phase);
    budget_share(budget, islands, step->rate);
    step->counters[TP_SOFT_MECHANISMS] += mechanisms_choose_direct(&solver->by_load, step, islands);
    for (size_t i = 0; i < schedule->shared_count; i++)
        solve_task(&phase, *schedule->early.items[i], &solver->scratch[0], step->pool);
    TaskStage stage = {&phase, schedule->shared_count};
    pool_run(step->pool, schedule->tasks.count, run_task, &stage);
    count_shortfalls(step->counters, islands);
}
