#include "server/physics/solver/solver.h"

#include <stdatomic.h>

#include "server/physics/collision/continuous.h"
#include "server/physics/solver/kernels.h"
#include "server/physics/solver/sleep.h"
#include "server/physics/solver/speed_limit.h"

/// What solver_run works on, for its jobs.
typedef struct {
    Solver *solver;
    const Step *step;
    Bodies *bodies;
    Islands *islands;
    Manifold *manifolds;
} Phase;

enum {
    LEAST_CONTACTS = 64,  // in one thread's piece of a shared island
    LEAST_BODIES = 256,
};

/// One kernel, over a range of a batch.
typedef struct {
    const Batch *batch;
    Pool *pool;  // NULL when one thread has the batch to itself
    BatchKernel *kernel;
    size_t first, end, piece;
} Stage;

static void run_piece(void *context, size_t item, int thread) {
    (void)thread;
    const Stage *stage = context;
    size_t first = stage->first + item * stage->piece;
    stage->kernel(stage->batch, first, first + chunk_length(first, stage->end, stage->piece));
}

/// Gives each thread one piece, of a whole number of `unit`s. Smaller pieces would balance better,
/// but one that changes hands drags its bundles from one core's cache to another's.
static void run_stage(Stage stage, size_t least_piece, size_t unit) {
    size_t count = stage.end - stage.first, pieces = count / least_piece;
    if (!stage.pool || pieces < 2) {
        stage.kernel(stage.batch, stage.first, stage.end);
        return;
    }
    if (pieces > pool_threads(stage.pool)) pieces = pool_threads(stage.pool);
    stage.piece = chunks_for(count, pieces * unit) * unit;
    pool_run(stage.pool, chunks_for(count, stage.piece), run_piece, &stage);
}

static void for_bodies(const ConstraintGraph *graph, Pool *pool, BatchKernel *kernel) {
    run_stage((Stage){&graph->batch, pool, kernel, 0, graph->batch.body_rows, 0}, LEAST_BODIES,
              MAX_LANES);
}

typedef struct {
    const ConstraintGraph *graph;
    BatchKernel *kernel;
} RegionStage;

static void run_region(void *context, size_t region, int thread) {
    (void)thread;
    const RegionStage *stage = context;
    const uint32_t *starts = stage->graph->run_starts.items;
    stage->kernel(&stage->graph->batch, starts[region], starts[region + 1]);
}

/// The first colour comes last: it has the contacts with the ground, which should have the last
/// word.
static void for_contacts(const ConstraintGraph *graph, Pool *pool, BatchKernel *kernel) {
    const uint32_t *starts = graph->run_starts.items;
    for (size_t run = graph->run_starts.count - 1; run > graph->regions; run--)
        run_stage((Stage){&graph->batch, pool, kernel, starts[run - 1], starts[run], 0},
                  LEAST_CONTACTS / graph->lanes, 1);

    RegionStage stage = {graph, kernel};
    if (pool)
        pool_run(pool, graph->regions, run_region, &stage);
    else
        for (size_t region = 0; region < graph->regions; region++) run_region(&stage, region, 0);
}

static void solve_batch(SolverScratch *scratch, const Bodies *bodies, const SolverKernels *kernels,
                        Pool *pool) {
    const ConstraintGraph *graph = &scratch->graph;
    for_bodies(graph, pool, kernels->load_bodies);
    forced_bodies_find(&scratch->forced, &graph->batch, bodies->flags.items);
    forced_bodies_warm_start(&scratch->forced, &graph->batch);
    for_contacts(graph, pool, kernels->prepare);
    gyroscopes_find(&scratch->gyroscopes, &graph->batch, bodies);
    impacts_begin(&scratch->impacts, &graph->batch);
    for (int substep = 0; substep < graph->batch.substeps; substep++) {
        if (substep > 0 && substep % WARM_START_LIFE == 0) {
            for_bodies(graph, pool, kernels->clear_warm_start);
            forced_bodies_warm_start(&scratch->forced, &graph->batch);
            for_contacts(graph, pool, kernels->warm_start);
        }
        scratch->graph.batch.now = (float)substep * graph->batch.substep;
        impacts_resolve(&scratch->impacts, &graph->batch);
        gyroscopes_nutate(&scratch->gyroscopes, &graph->batch);
        for_bodies(graph, pool, kernels->integrate_velocities);
        for_contacts(graph, pool, kernels->solve);
        for_bodies(graph, pool, kernels->integrate_positions);
        if (graph->batch.has_deep_overlap) for_contacts(graph, pool, kernels->relax_deep);
        if ((graph->batch.substeps - 1 - substep) % RELAX_INTERVAL == 0)
            for_contacts(graph, pool, kernels->relax);
    }
    for_contacts(graph, pool, kernels->store_forces);
    const Batch *batch = &graph->batch;
    impacts_end(&scratch->impacts, batch);
    // Spare lanes repeat the last body, and must store the same.
    for (size_t row = batch->body_count; row < batch->body_rows; row++)
        batch->deflected_at[row] = batch->deflected_at[row - 1];
    forced_bodies_finish(&scratch->forced, batch);
    for_bodies(graph, pool, kernels->store_bodies);
    gyroscopes_rotate(&scratch->gyroscopes, batch);
}

/// The least number of substeps above `done` that one of the islands takes, or 0.
static int next_substeps(const Island *islands, size_t count, int done) {
    int next = 0;
    for (size_t i = 0; i < count; i++)
        if (islands[i].substeps > done && (next == 0 || islands[i].substeps < next))
            next = islands[i].substeps;
    return next;
}

/// N: the most that a step can add to a lasting load. What rises needs no support.
static float new_load(const Bodies *bodies, const Islands *islands, const Island *island) {
    float most = 0;
    for (size_t i = 0; i < island->body_count; i++) {
        const Body *body = &bodies->items[island_bodies(islands, island)[i]];
        float gravity = vec3_length(body->acceleration);
        if (gravity <= most * body->inverse_mass) continue;
        float rise = float_max(-vec3_dot(body->velocity, body->acceleration) / gravity, 0);
        most = float_max(most, gravity / body->inverse_mass / (1 + rise / IMPACT_SPEED));
    }
    return LASTING_WEIGHTS * most;
}

/// A force that stops an impact would go on pushing in the next step, when the impact is over.
static void drop_impact_forces(const Bodies *bodies, const Islands *islands, Manifold *manifolds,
                               const Island *island) {
    const Body *all = bodies->items;
    const float lasting = new_load(bodies, islands, island);
    for (size_t i = 0; i < island->contact_count; i++) {
        const Contact *contact = island_contact(islands, island, i);
        Manifold *manifold = &manifolds[contact->slot];
        float *force = manifold->force, total = force[0] + force[1] + force[2] + force[3];
        if (total <= lasting) continue;
        float before =
            contact->load / (all[contact->a].inverse_mass + all[contact->b].inverse_mass);
        float share = float_min((before + lasting) / total, 1);
        for (int j = 0; j < MANIFOLD_POINTS; j++) force[j] *= share;
        manifold->friction_force = vec3_scale(manifold->friction_force, share);
        manifold->twist *= share;
    }
}

static void finish_island(const Phase *phase, Island *island) {
    for (size_t i = 0; i < island->body_count; i++)
        phase->solver->history.items[island_bodies(phase->islands, island)[i]].substeps =
            island->substeps;
    if (island->impact_speed > 0)
        drop_impact_forces(phase->bodies, phase->islands, phase->manifolds, island);
    if (island->is_short_of_work)
        speed_limit_apply(phase->step, phase->bodies, phase->islands, phase->solver->history.items,
                          island);
    island->is_resting = sleep_is_due(phase->step, phase->bodies, phase->islands, island);
    continuous_mark(phase->bodies, island_bodies(phase->islands, island), island->body_count,
                    island->contact_count > 0);
}

static void solve_task(const Phase *phase, Task task, SolverScratch *scratch, Pool *pool) {
    Island *islands = &phase->islands->list.items[task.first_island];
    size_t count = task.island_count;
    for (size_t i = 0; i < count; i++)
        if (islands[i].impact_speed > 0)
            speed_limit_note_start(phase->bodies, phase->islands, phase->solver->history.items,
                                   &islands[i]);
    for (int substeps = 0; (substeps = next_substeps(islands, count, substeps));) {
        constraint_graph_fill(&scratch->graph, phase->step, phase->bodies, phase->islands,
                              phase->manifolds, phase->solver->row_of.items, islands, count,
                              substeps);
        solve_batch(scratch, phase->bodies, phase->step->solver, pool);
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
    SolverScratch *scratch = &phase->solver->scratch[thread];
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
    for (int thread = 0; thread < TP_MAX_THREADS; thread++) {
        constraint_graph_free(&solver->scratch[thread].graph);
        array_free(&solver->scratch[thread].gyroscopes);
        array_free(&solver->scratch[thread].forced);
        impacts_free(&solver->scratch[thread].impacts);
    }
}

void solver_run(Solver *solver, const Step *step, Bodies *bodies, Islands *islands,
                Manifold *manifolds, Budget *budget) {
    Phase phase = {solver, step, bodies, islands, manifolds};
    Schedule *schedule = &solver->schedule;
    array_reserve(&solver->row_of, bodies->count);
    schedule_make(schedule, islands, solver->history.items, pool_threads(step->pool));
    pool_run(step->pool, schedule->tasks.count, survey_task, &phase);
    budget_share(budget, islands, step->rate);
    for (size_t i = 0; i < schedule->shared_count; i++)
        solve_task(&phase, *schedule->early.items[i], &solver->scratch[0], step->pool);
    TaskStage stage = {&phase, schedule->shared_count};
    pool_run(step->pool, schedule->tasks.count, run_task, &stage);
    count_shortfalls(step->counters, islands);
}
