#include "server/physics/solver/batch_solver.h"

#include "server/physics/solver/kernels.h"

enum {
    LEAST_EDGES = 64,  // in one thread's piece of a shared island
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

static void for_rows(const Batch *batch, Pool *pool, BatchKernel *kernel, size_t count) {
    run_stage((Stage){batch, pool, kernel, 0, chunks_for(count, MAX_LANES) * MAX_LANES, 0},
              LEAST_BODIES, MAX_LANES);
}

typedef struct {
    const Batch *batch;
    const uint32_t *starts;
    BatchKernel *kernel;
} RegionStage;

static void run_region(void *context, size_t region, int thread) {
    (void)thread;
    const RegionStage *stage = context;
    stage->kernel(stage->batch, stage->starts[region], stage->starts[region + 1]);
}

static void for_regions(const Batch *batch, Pool *pool, BatchKernel *kernel,
                        const Colouring *colouring) {
    RegionStage stage = {batch, colouring->run_starts.items, kernel};
    if (pool && colouring->regions > 0)
        pool_run(pool, colouring->regions, run_region, &stage);
    else
        for (size_t region = 0; region < colouring->regions; region++)
            run_region(&stage, region, 0);
}

static void for_run(const Batch *batch, Pool *pool, BatchKernel *kernel, const Colouring *colouring,
                    size_t run) {
    const uint32_t *starts = colouring->run_starts.items;
    run_stage((Stage){batch, pool, kernel, starts[run], starts[run + 1], 0},
              LEAST_EDGES / colouring->rules.lanes, 1);
}

/// The first colour comes last: it has the contacts with the ground, which should have the last
/// word.
static void for_edges(const Batch *batch, Pool *pool, BatchKernel *kernel,
                      const Colouring *colouring) {
    for (size_t run = colouring->run_starts.count - 1; run-- > colouring->regions;)
        for_run(batch, pool, kernel, colouring, run);
    for_regions(batch, pool, kernel, colouring);
}

/// For a kernel that takes its own bundles from last to first.
static void for_edges_in_reverse(const Batch *batch, Pool *pool, BatchKernel *kernel,
                                 const Colouring *colouring) {
    for_regions(batch, pool, kernel, colouring);
    for (size_t run = colouring->regions; run + 1 < colouring->run_starts.count; run++)
        for_run(batch, pool, kernel, colouring, run);
}

void batch_solver_free(BatchSolver *solver) {
    constraint_graph_free(&solver->graph);
    impacts_free(&solver->impacts);
    array_free(&solver->gyroscopes);
    array_free(&solver->forced);
    array_free(&solver->rolling);
    direct_solver_free(&solver->direct);
    array_free(&solver->direct_mechanisms);
}

static void list_direct_mechanisms(BatchSolver *solver, const Mechanisms *mechanisms) {
    const Batch *batch = &solver->graph.batch;
    array_clear(&solver->direct_mechanisms);
    for (size_t edge = 0; edge < batch->joint_count;) {
        const Island *island = batch->joint_edges[edge].island;
        for (uint32_t i = island->first_mechanism; i != NO_MECHANISM;
             i = mechanisms->list.items[i].next)
            if (mechanisms->list.items[i].is_direct)
                array_push(&solver->direct_mechanisms, &mechanisms->list.items[i]);
        edge += island->joint_count;
    }
}

static void solve_directly(BatchSolver *solver, const Mechanisms *mechanisms, bool corrects) {
    for (size_t i = 0; i < solver->direct_mechanisms.count; i++)
        direct_solver_run(&solver->direct, &solver->graph.batch, mechanisms,
                          solver->direct_mechanisms.items[i], corrects);
}

/// The contacts' forces may have been cut, or their bodies have parted. A heavy load that was left
/// in the joints alone would have the impacts and the contacts meet its bodies at absurd speeds.
static void balance_joints(BatchSolver *solver, const Mechanisms *mechanisms) {
    const Batch *batch = &solver->graph.batch;
    for (size_t i = 0; i < solver->direct_mechanisms.count; i++) {
        const Mechanism *mechanism = solver->direct_mechanisms.items[i];
        if (mechanism->load * batch->substep > HEAVY_LOAD_SPEED
            && batch->joint_edges[mechanism->first_edge].island->contact_count > 0)
            direct_solver_balance(&solver->direct, batch, mechanisms, mechanism);
    }
}

/// A pass about halves what is left in a short stack.
static void unload(const ConstraintGraph *graph, Pool *pool) {
    const Batch *batch = &graph->batch;
    float speed = batch->heaviest_load * batch->substep;
    if (speed < ANTICIPATION * HEAVY_LOAD_SPEED) return;
    for (int pass = 0; pass < MAX_UNLOAD_PASSES && speed > IMPACT_SPEED; pass++) {
        for_edges(batch, pool, batch->kernels->unload, &graph->contacts);
        speed *= 0.5f;
    }
}

static void begin_step(BatchSolver *solver, const Bodies *bodies, const Vec3 *rolling_torques,
                       Pool *pool) {
    const ConstraintGraph *graph = &solver->graph;
    const Batch *batch = &graph->batch;
    for_rows(batch, pool, batch->kernels->load_bodies, batch->body_count);
    rolling_contacts_find(&solver->rolling, batch, bodies, rolling_torques);
    forced_bodies_find(&solver->forced, batch, bodies->flags.items);
    forced_bodies_warm_start(&solver->forced, batch);
    rolling_contacts_warm_start(&solver->rolling, batch);
    for_edges(batch, pool, batch->kernels->prepare, &graph->contacts);
    for_rows(batch, pool, batch->kernels->add_gyroscopic, batch->jointed_count);
    for_edges(batch, pool, batch->kernels->prepare_joints, &graph->joints);
    unload(graph, pool);
    gyroscopes_find(&solver->gyroscopes, batch, bodies);
    impacts_begin(&solver->impacts, batch);
}

static void renew_warm_start(BatchSolver *solver, Pool *pool) {
    const ConstraintGraph *graph = &solver->graph;
    const Batch *batch = &graph->batch;
    for_rows(batch, pool, batch->kernels->clear_warm_start, batch->body_count);
    forced_bodies_warm_start(&solver->forced, batch);
    rolling_contacts_warm_start(&solver->rolling, batch);
    for_edges(batch, pool, batch->kernels->warm_start, &graph->contacts);
    for_edges(batch, pool, batch->kernels->warm_start_joints, &graph->joints);
}

/// A turn by the angle a changes an inertia by less than 3.5 a, as STALE_INERTIA measures it.
static bool has_turned(const Batch *batch) {
    const float least = STALE_INERTIA / 4;
    for (size_t i = 0; batch->edge_count > 0 && i < batch->jointed_count; i++) {
        Vec3 turn = batch->delta_pose[batch->jointed_rows[i]].angular;
        if (vec3_dot(turn, turn) > least * least) return true;
    }
    return false;
}

/// `left` counts the substeps after this one. A direct solution replaces whatever speed the one
/// before it left, so only the last is relaxed.
static void take_substep(BatchSolver *solver, const Mechanisms *mechanisms, Pool *pool, int left) {
    const ConstraintGraph *graph = &solver->graph;
    Batch *batch = &solver->graph.batch;
    const SolverKernels *kernels = batch->kernels;
    if (batch->now > 0 && batch->joint_count > 0) {
        for_edges(batch, pool, kernels->advance_joints, &graph->joints);
        batch->has_turned = batch->has_turned || has_turned(batch);
        if (batch->has_turned) for_edges(batch, pool, kernels->renew_inertia, &graph->contacts);
    }
    batch->is_struck = impacts_resolve(&solver->impacts, batch);
    if (batch->is_struck) for_edges(batch, pool, kernels->renew_joints, &graph->joints);
    gyroscopes_nutate(&solver->gyroscopes, batch);
    for_rows(batch, pool, kernels->integrate_velocities, batch->body_count);

    rolling_contacts_solve(&solver->rolling, batch);
    for_edges(batch, pool, kernels->solve, &graph->contacts);
    if (batch->has_sunk_body) for_edges(batch, pool, kernels->hold_sunk, &graph->contacts);
    for_edges(batch, pool, kernels->solve_joints, &graph->joints);
    for_edges_in_reverse(batch, pool, kernels->solve_joints_back, &graph->joints);
    solve_directly(solver, mechanisms, true);
    for_rows(batch, pool, kernels->integrate_positions, batch->row_count);

    if (batch->has_deep_overlap) for_edges(batch, pool, kernels->relax_deep, &graph->contacts);
    if (left % RELAX_INTERVAL == 0) for_edges(batch, pool, kernels->relax, &graph->contacts);
    if (left == 0) solve_directly(solver, mechanisms, false);

    for_rows(batch, pool, kernels->turn_jointed, batch->jointed_count);
}

static void end_step(BatchSolver *solver, Mechanisms *mechanisms, Pool *pool) {
    const ConstraintGraph *graph = &solver->graph;
    const Batch *batch = &graph->batch;
    for_edges(batch, pool, batch->kernels->store_forces, &graph->contacts);
    for_edges(batch, pool, batch->kernels->store_joints, &graph->joints);
    impacts_end(&solver->impacts, batch);
    // Spare lanes repeat the last body, and must store the same.
    for (size_t row = batch->body_count; row < batch->body_rows; row++)
        batch->deflected_at[row] = batch->deflected_at[row - 1];
    forced_bodies_finish(&solver->forced, batch);
    for_rows(batch, pool, batch->kernels->store_bodies, batch->body_count);
    gyroscopes_rotate(&solver->gyroscopes, batch);
    for (size_t i = 0; i < batch->jointed_count && batch->jointed_rows[i] < batch->body_count;
         i++) {
        uint32_t row = batch->jointed_rows[i];
        mechanisms->end_orientations.items[batch->ids[row]] = batch->attitude[row].orientation;
    }
}

void batch_solver_run(BatchSolver *solver, const Bodies *bodies, Mechanisms *mechanisms,
                      Vec3 *rolling_torques, Pool *pool) {
    Batch *batch = &solver->graph.batch;
    list_direct_mechanisms(solver, mechanisms);
    begin_step(solver, bodies, rolling_torques, pool);
    balance_joints(solver, mechanisms);
    int life = MAX_SUBSTEPS / batch->substeps;
    if (life > WARM_START_LIFE) life = WARM_START_LIFE;
    for (int substep = 0; substep < batch->substeps; substep++) {
        if (substep > 0 && substep % life == 0) renew_warm_start(solver, pool);
        batch->now = (float)substep * batch->substep;
        take_substep(solver, mechanisms, pool, batch->substeps - 1 - substep);
    }
    rolling_contacts_store(&solver->rolling, batch, rolling_torques);
    end_step(solver, mechanisms, pool);
}
