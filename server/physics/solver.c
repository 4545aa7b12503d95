#include "server/physics/solver.h"

#include <stdatomic.h>

#include "server/physics/budget.h"
#include "server/physics/sleep.h"
#include "server/physics/speed_limit.h"
#include "server/physics/world.h"

enum {
    LEAST_CONTACTS = 64,  // in one thread's piece of a shared island
    LEAST_BODIES = 256,
    BOOST_LIFE = 16,  // substeps, after which a boost has gathered enough rounding to be made anew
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

static void for_bodies(const Packing *packing, Pool *pool, BatchKernel *kernel) {
    run_stage((Stage){&packing->batch, pool, kernel, 0, packing->batch.body_rows, 0}, LEAST_BODIES,
              MAX_LANES);
}

typedef struct {
    const Packing *packing;
    BatchKernel *kernel;
} RegionStage;

static void run_region(void *context, size_t region, int thread) {
    (void)thread;
    const RegionStage *stage = context;
    const uint32_t *starts = stage->packing->run_starts.items;
    stage->kernel(&stage->packing->batch, starts[region], starts[region + 1]);
}

/// The first colour comes last: it has the contacts with the ground, which should have the last
/// word.
static void for_contacts(const Packing *packing, Pool *pool, BatchKernel *kernel) {
    const uint32_t *starts = packing->run_starts.items;
    for (size_t run = packing->run_starts.count - 1; run > packing->regions; run--)
        run_stage((Stage){&packing->batch, pool, kernel, starts[run - 1], starts[run], 0},
                  LEAST_CONTACTS / packing->lanes, 1);

    RegionStage stage = {packing, kernel};
    if (pool)
        pool_run(pool, packing->regions, run_region, &stage);
    else
        for (size_t region = 0; region < packing->regions; region++) run_region(&stage, region, 0);
}

static void solve_batch(Workbench *bench, const Kernels *kernels, Pool *pool) {
    const Packing *packing = &bench->packing;
    for_bodies(packing, pool, kernels->load_bodies);
    for_contacts(packing, pool, kernels->prepare);
    gyroscopes_find(&bench->gyroscopes, &packing->batch);
    impacts_begin(&bench->impacts, &packing->batch);
    for (int substep = 0; substep < packing->batch.substeps; substep++) {
        if (substep > 0 && substep % BOOST_LIFE == 0) {
            for_bodies(packing, pool, kernels->clear_boost);
            for_contacts(packing, pool, kernels->warm_start);
        }
        bench->packing.batch.now = (float)substep * packing->batch.substep;
        impacts_resolve(&bench->impacts, &packing->batch);
        gyroscopes_nutate(&bench->gyroscopes, &packing->batch);
        for_bodies(packing, pool, kernels->kick);
        for_contacts(packing, pool, kernels->solve);
        for_bodies(packing, pool, kernels->drift);
        for_contacts(packing, pool, kernels->relax);
    }
    for_contacts(packing, pool, kernels->store_forces);
    const Batch *batch = &packing->batch;
    // Spare lanes repeat the last body, and must store the same.
    for (size_t row = batch->body_count; row < batch->body_rows; row++)
        batch->bent_at[row] = batch->bent_at[row - 1];
    for_bodies(packing, pool, kernels->store_bodies);
    gyroscopes_turn(&bench->gyroscopes, batch);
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
static float new_load(const tp_world *world, const Island *island) {
    float most = 0;
    for (size_t i = 0; i < island->body_count; i++) {
        const Body *body = &world->bodies.items[island_bodies(world, island)[i]];
        float gravity = vec3_length(body->acceleration);
        if (gravity <= most * body->inverse_mass) continue;
        float rise = float_max(-vec3_dot(body->velocity, body->acceleration) / gravity, 0);
        most = float_max(most, gravity / body->inverse_mass / (1 + rise / IMPACT_SPEED));
    }
    return LASTING_WEIGHTS * most;
}

/// A force that stops a blow would go on pushing in the next step, when the blow is over.
static void forget_blows(tp_world *world, const Island *island) {
    const Body *bodies = world->bodies.items;
    const float lasting = new_load(world, island);
    for (size_t i = 0; i < island->contact_count; i++) {
        const Contact *contact = island_contact(world, island, i);
        Manifold *manifold = &world->pairs.manifolds.items[contact->slot];
        float *force = manifold->force, total = force[0] + force[1] + force[2] + force[3];
        if (total <= lasting) continue;
        float before =
            contact->load / (bodies[contact->a].inverse_mass + bodies[contact->b].inverse_mass);
        float share = float_min((before + lasting) / total, 1);
        for (int j = 0; j < MANIFOLD_POINTS; j++) force[j] *= share;
        manifold->friction_force = vec3_scale(manifold->friction_force, share);
        manifold->twist *= share;
    }
}

static void finish_island(tp_world *world, Island *island) {
    for (size_t i = 0; i < island->body_count; i++)
        world->solver.efforts.items[island_bodies(world, island)[i]].substeps = island->substeps;
    if (island->impact_speed > 0) forget_blows(world, island);
    if (island->impacts_skipped + island->impacts_cut_short > 0) speed_limit_apply(world, island);
    island->drowsy = sleep_is_due(world, island);
    backstop_mark(world, island);
}

static void solve_task(tp_world *world, Task task, Workbench *bench, Pool *pool) {
    Island *islands = &world->islands.list.items[task.first_island];
    size_t count = task.island_count;
    for (size_t i = 0; i < count; i++)
        if (islands[i].impact_speed > 0) speed_limit_note_start(world, &islands[i]);
    for (int substeps = 0; (substeps = next_substeps(islands, count, substeps));) {
        packing_fill(&bench->packing, world, islands, count, substeps);
        solve_batch(bench, world->kernels, pool);
    }
    for (size_t i = 0; i < count; i++) finish_island(world, &islands[i]);
}

static void count_shortfalls(uint64_t *counters, const Islands *islands) {
    for (size_t i = 0; i < islands->list.count; i++) {
        const Island *island = &islands->list.items[i];
        counters[TP_SOFT_ISLANDS] += island->is_soft;
        counters[TP_IMPACTS_SKIPPED] += island->impacts_skipped;
        counters[TP_IMPACTS_CUT_SHORT] += island->impacts_cut_short;
        counters[TP_SPEEDS_LIMITED] += island->speeds_limited;
        counters[TP_CONTACTS_DROPPED] += island->contacts_dropped;
    }
}

typedef struct {
    tp_world *world;
    atomic_size_t next_early;
} TaskStage;

/// Whatever its item, a thread first takes early tasks until none is left.
static void run_task(void *context, size_t item, int thread) {
    TaskStage *stage = context;
    const Schedule *schedule = &stage->world->solver.schedule;
    Workbench *bench = &stage->world->solver.benches[thread];
    while (atomic_load(&stage->next_early) < schedule->early.count) {
        size_t next = atomic_fetch_add(&stage->next_early, 1);
        if (next < schedule->early.count)
            solve_task(stage->world, *schedule->early.items[next], bench, NULL);
    }
    Task task = schedule->tasks.items[item];
    if (!task.is_early) solve_task(stage->world, task, bench, NULL);
}

static void survey_task(void *context, size_t item, int thread) {
    (void)thread;
    tp_world *world = context;
    Task task = world->solver.schedule.tasks.items[item];
    for (size_t i = 0; i < task.island_count; i++)
        effort_survey(world, &world->islands.list.items[task.first_island + i]);
}

void solver_free(Solver *solver) {
    schedule_free(&solver->schedule);
    array_free(&solver->row_of);
    array_free(&solver->efforts);
    for (int thread = 0; thread < TP_MAX_THREADS; thread++) {
        packing_free(&solver->benches[thread].packing);
        array_free(&solver->benches[thread].gyroscopes);
        impacts_free(&solver->benches[thread].impacts);
    }
}

void solver_run(tp_world *world) {
    Solver *solver = &world->solver;
    Schedule *schedule = &solver->schedule;
    array_reserve(&solver->row_of, world->bodies.count);
    schedule_make(schedule, &world->islands, solver->efforts.items, pool_threads(world->pool));
    pool_run(world->pool, schedule->tasks.count, survey_task, world);
    budget_share(&world->budget, &world->islands);
    for (size_t i = 0; i < schedule->shared_count; i++)
        solve_task(world, *schedule->early.items[i], &solver->benches[0], world->pool);
    TaskStage stage = {world, schedule->shared_count};
    pool_run(world->pool, schedule->tasks.count, run_task, &stage);
    count_shortfalls(world->counters, &world->islands);
}
