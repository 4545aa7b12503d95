#include "server/physics/solver/impacts.h"

#include "server/physics/solver/budget.h"

/// Later than any substep's end.
static const float NO_IMPACT = 2;

void impacts_free(Impacts *impacts) {
    array_free(&impacts->watched);
    array_free(&impacts->queue);
    impact_solver_free(&impacts->solver);
}

static bool is_sooner(DueImpact a, DueImpact b) {
    return a.when < b.when || (a.when == b.when && a.edge < b.edge);
}

static void queue_add(Impacts *impacts, DueImpact impact) {
    array_push(&impacts->queue, impact);
    DueImpact *heap = impacts->queue.items;
    size_t i = impacts->queue.count - 1;
    for (; i > 0 && is_sooner(impact, heap[(i - 1) / 2]); i = (i - 1) / 2)
        heap[i] = heap[(i - 1) / 2];
    heap[i] = impact;
}

static DueImpact queue_take(Impacts *impacts) {
    DueImpact *heap = impacts->queue.items, soonest = heap[0], last = array_pop(&impacts->queue);
    size_t i = 0, count = impacts->queue.count;
    for (size_t child = 1; child < count; i = child, child = 2 * i + 1) {
        if (child + 1 < count && is_sooner(heap[child + 1], heap[child])) child++;
        if (!is_sooner(heap[child], last)) break;
        heap[i] = heap[child];
    }
    heap[i] = last;
    return soonest;
}

/// The fraction of the substep, from `now` on, at which one of the edge's points has an impact, and
/// the speed of the fastest that does.
static float time_of_impact(const Batch *batch, const Edge *edge, float now, float *speed) {
    Approach approach = edge_approach(batch, edge);
    float when = NO_IMPACT;
    *speed = 0;
    for (int i = 0; i < MANIFOLD_POINTS; i++)
        if (approach.closing[i] > approach.least_closing && approach.gap[i] < approach.closing[i]) {
            when = float_min(when, approach.gap[i] / approach.closing[i]);
            *speed = float_max(*speed, approach.closing[i] / batch->substep);
        }
    return float_max(when, now);
}

static void schedule(Impacts *impacts, const Batch *batch, uint32_t edge, float now) {
    const EdgeState *state = &impacts->solver.edges.items[edge];
    Island *island = batch->edges[edge].island;
    if (state->impacts_left == 0
        || (!state->is_guaranteed && island->impact_work < MIN_IMPACT_WORK))
        return;
    island->impact_work--;
    float speed, when = time_of_impact(batch, &batch->edges[edge], now, &speed);
    if (when < NO_IMPACT) queue_add(impacts, (DueImpact){when, edge});
}

static void watch(Impacts *impacts, uint32_t edge) {
    EdgeState *state = &impacts->solver.edges.items[edge];
    state->is_watched = true;
    state->impacts_left = MAX_IMPACTS_PER_SUBSTEP;
    array_push(&impacts->watched, edge);
}

/// A contact that a sweep placed further along a path is a ghost once the body has left that path.
/// The late impacts find where the two really meet.
static bool drop_if_stale(const Batch *batch, const Edge *edge, const ImpactBody *body,
                          float time) {
    const Contact *contact = edge->contact;
    if (contact->load > 0
        || (contact->time - time) * impact_body_change(body)
               <= TOUCH_SLOPS * edge_slop(batch, edge))
        return false;
    for (int i = 0; i < MANIFOLD_POINTS; i++) batch->manifolds[contact->slot].gap[i] = NO_GAP;
    batch->reload_gaps(batch, edge->bundle, edge->bundle + 1);
    batch_deflect(batch, body->row, time);
    return true;
}

/// The body's other edges may now have impacts too. Stale ones are dropped only if `has_work`,
/// since a ghost is better than nothing in the way.
static void follow_up(Impacts *impacts, const Batch *batch, const ImpactBody *body, float now,
                      bool has_work) {
    const ImpactSolver *solver = &impacts->solver;
    for (uint32_t index = solver->first_edge.items[body->row]; index != NO_EDGE;
         index = next_edge(solver, batch, index, body->row)) {
        const EdgeState *state = &solver->edges.items[index];
        const Edge *edge = &batch->edges[index];
        if (has_work && !state->had_impact
            && drop_if_stale(batch, edge, body, batch->now + now * batch->substep))
            continue;
        if (!state->is_watched && edge->island->impact_work >= MIN_IMPACT_WORK)
            watch(impacts, index);
        schedule(impacts, batch, index, now);
    }
}

void impacts_begin(Impacts *impacts, const Batch *batch) {
    array_clear(&impacts->watched);
    for (uint32_t index = 0; index < batch->edge_count; index++) {
        const Contact *contact = batch->edges[index].contact;
        if (contact->speed == 0) continue;
        Island *island = batch->edges[index].island;
        float share = impact_weight(contact->speed) / island->impact_weights;
        bool is_guaranteed = contact->bounces && GUARANTEED_BOUNCES * share >= 1;
        if (!is_guaranteed && share * island->impact_work < MIN_IMPACT_WORK) {
            island->impacts_skipped += contact->speed > SURE_BOUNCE_SPEED;
            continue;
        }
        if (impacts->watched.count == 0) impact_solver_begin_batch(&impacts->solver, batch);
        watch(impacts, index);
        impacts->solver.edges.items[index].is_expected = true;
        impacts->solver.edges.items[index].is_guaranteed = is_guaranteed;
    }
}

/// Its share beside those that are expected, less some for those that it sets off.
static float work_for(const Island *island, float speed) {
    float weight = impact_weight(speed);
    return (1 - RESERVE_SHARE) * island->impact_work * weight
           / (weight + float_max(island->impact_weights, 0));
}

static void resolve(Impacts *impacts, const Batch *batch, DueImpact impact, float speed) {
    ImpactSolver *solver = &impacts->solver;
    EdgeState *state = &solver->edges.items[impact.edge];
    const Edge *edge = &batch->edges[impact.edge];
    Island *island = edge->island;
    if (state->is_expected) island->impact_weights -= impact_weight(edge->contact->speed);
    state->is_expected = false;
    float work = work_for(island, speed);
    if (work < MIN_IMPACT_WORK && !state->is_guaranteed) {
        island->impacts_skipped += speed > SURE_BOUNCE_SPEED;
        state->impacts_left = 0;
        return;
    }
    state->is_guaranteed = false;
    state->had_impact = true;
    state->impacts_left--;
    island->impact_work -= impact_solver_run(solver, batch, impact.edge, impact.when,
                                             float_max(work, MIN_IMPACT_WORK));
    island->impacts_cut_short += solver->is_cut_short;
    for (size_t i = 1; i < solver->bodies.count; i++)
        if (solver->bodies.items[i].is_open)
            follow_up(impacts, batch, &solver->bodies.items[i], impact.when,
                      work > 4 * MIN_IMPACT_WORK);
}

void impacts_resolve(Impacts *impacts, const Batch *batch) {
    EdgeState *states = impacts->solver.edges.items;
    for (size_t i = 0; i < impacts->watched.count; i++) {
        states[impacts->watched.items[i]].impacts_left = MAX_IMPACTS_PER_SUBSTEP;
        schedule(impacts, batch, impacts->watched.items[i], 0);
    }
    while (impacts->queue.count > 0) {
        // An entry is out of date if an earlier impact has changed its time; it has another then.
        DueImpact impact = queue_take(impacts);
        float speed;
        if (states[impact.edge].impacts_left > 0
            && time_of_impact(batch, &batch->edges[impact.edge], impact.when, &speed)
                   == impact.when)
            resolve(impacts, batch, impact, speed);
    }
}
