#include "server/physics/solver/impacts.h"

#include "server/physics/solver/budget.h"
#include "server/physics/solver/kernels.h"

void impacts_free(Impacts *impacts) {
    array_free(&impacts->watched);
    array_free(&impacts->skipped);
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

/// When one of an edge's points has an impact, in substeps from the start of the coming one.
typedef struct {
    float when;
    float speed;  // m/s at which it closes
} Forecast;

static Forecast forecast(const Batch *batch, const Edge *edge, float now) {
    Approach approach = edge_approach(batch, edge);
    float when = INFINITY, closing = 0;
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        if (approach.closing[i] <= approach.least_closing) continue;
        // The spring would catch it a little way out.
        float time = (approach.gap[i] - DAMPING_REACH) / approach.closing[i];
        if (time < float_max(when, 1)) closing = float_max(closing, approach.closing[i]);
        when = float_min(when, time);
    }
    return (Forecast){float_max(when, now), closing / batch->substep};
}

/// Under gravity, a bounce that would rise by no more than a deep overlap is not missed.
static bool bounce_matters(const Batch *batch, const Edge *edge, float speed) {
    if (edge->contact->restitution == 0) return false;
    const Body *body =
        &batch->bodies[batch->ids[edge->row_b == NO_ROW ? edge->row_a : edge->row_b]];
    float rebound = edge->contact->restitution * speed;
    return rebound * rebound
           > 2 * vec3_length(body->acceleration) * DEEP_SLOPS * edge_slop(batch, edge);
}

static void skip(Impacts *impacts, const Batch *batch, uint32_t index, float speed) {
    const Edge *edge = &batch->edges[index];
    edge->island->is_short_of_work = true;
    array_push(&impacts->skipped, (SkippedImpact){index, bounce_matters(batch, edge, speed)});
}

static void give_up(Impacts *impacts, const Batch *batch, uint32_t edge, float speed) {
    EdgeState *state = &impacts->solver.edges.items[edge];
    state->is_skipped = true;
    state->impacts_left = 0;
    skip(impacts, batch, edge, speed);
}

/// Whether it is between a heavy body and one that this may pin. Such a contact may close again at
/// any time.
static bool may_pin(const Batch *batch, const Edge *edge) {
    if (edge->island->pin_weight == 0) return false;
    float a = batch->bodies[edge->contact->a].inverse_mass,
          b = batch->bodies[edge->contact->b].inverse_mass;
    return a * b > 0 && float_max(a, b) >= PIN_RATIO * float_min(a, b);
}

/// Queues the edge's impact if it is in this substep. Returns whether it has one in this step.
static bool schedule(Impacts *impacts, const Batch *batch, uint32_t index, float now) {
    const Edge *edge = &batch->edges[index];
    edge->island->impact_work--;
    Forecast next = forecast(batch, edge, now);
    EdgeState *state = &impacts->solver.edges.items[index];
    // Halfway there, in case it speeds up. One that is expected may yet begin to close, and a joint
    // may turn a body back at any time. But a motor's push lasts, and the springs must take it up.
    bool may_close = may_pin(batch, edge) || (state->is_expected && next.when == INFINITY)
                     || (edge->island->drive_force == 0
                         && impact_solver_has_joint(&impacts->solver, batch, edge));
    state->next_look = batch->now + (may_close ? 0 : 0.5f * (next.when - 1) * batch->substep);
    if (next.when < 1) queue_add(impacts, (DueImpact){next.when, index});
    return ANTICIPATION * next.when * batch->substep < batch->step_seconds - batch->now;
}

static void watch(Impacts *impacts, uint32_t edge) {
    EdgeState *state = &impacts->solver.edges.items[edge];
    state->is_watched = true;
    state->impacts_left = MAX_IMPACTS_PER_SUBSTEP;
    array_push(&impacts->watched, edge);
}

static bool is_deflected(const Batch *batch, uint32_t row) {
    return row != NO_ROW && batch->deflected_at[row] > 0;
}

/// A manifold holds near the poses that it was made for, and is a ghost to a body that has been
/// deflected far from them. The late impacts find where the two really meet.
static bool drop_if_stale(const Batch *batch, const Edge *edge, float when) {
    if (edge->contact->load > 0 || !batch->kernels
        || !(is_deflected(batch, edge->row_a) || is_deflected(batch, edge->row_b))
        || !edge_is_stale(batch, edge, when))
        return false;
    for (int i = 0; i < MANIFOLD_POINTS; i++) batch->manifolds[edge->contact->slot].gap[i] = NO_GAP;
    size_t bundle = edge->lane / batch->kernels->lanes;
    batch->kernels->reload_gaps(batch, bundle, bundle + 1);
    return true;
}

/// The body's other edges may now have impacts too. Looking is part of the impact, and may overdraw
/// the work.
static void follow_up(Impacts *impacts, const Batch *batch, const ImpactBody *body, float now) {
    const ImpactSolver *solver = &impacts->solver;
    for (uint32_t index = solver->first_edge.items[body->row]; index != NO_EDGE;
         index = next_edge(solver, batch, index, body->row)) {
        EdgeState *state = &solver->edges.items[index];
        if (state->followed == solver->number || (state->is_watched && state->impacts_left <= 0))
            continue;
        state->followed = solver->number;
        if (schedule(impacts, batch, index, now) && !state->is_watched) watch(impacts, index);
    }
}

void impacts_begin(Impacts *impacts, const Batch *batch) {
    array_clear(&impacts->watched);
    array_clear(&impacts->skipped);
    for (uint32_t index = 0; index < batch->edge_count; index++) {
        const Edge *edge = &batch->edges[index];
        const Contact *contact = edge->contact;
        if (contact->speed == 0) {
            if (!may_pin(batch, edge)) continue;
            if (impacts->watched.count == 0) impact_solver_begin_batch(&impacts->solver, batch);
            watch(impacts, index);
            continue;
        }
        const Island *island = edge->island;
        float share = impact_claim(island, contact->speed) / island->impact_weights;
        bool is_guaranteed = contact->restitution > 0 && GUARANTEED_BOUNCES * share >= 1;
        if (!is_guaranteed && share * island->impact_work < MIN_IMPACT_WORK) {
            skip(impacts, batch, index, contact->speed);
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
    float weight = impact_claim(island, speed);
    return (1 - RESERVE_SHARE) * island->impact_work * weight
           / (weight + float_max(island->impact_weights, 0));
}

/// Impacts come in order of time, so a swarm of slight ones would use up the work before the hard
/// ones that follow. While an island spends faster than its step goes by, the springs take those.
static bool is_put_off(const Batch *batch, const Edge *edge, Forecast impact) {
    const Island *island = edge->island;
    float share_left = 1 - (batch->now + impact.when * batch->substep) / batch->step_seconds;
    return island->impact_work < (1 - RESERVE_SHARE) * share_left * island->impact_grant
           && impact.speed < float_min(SURE_BOUNCE_SPEED, SLIGHT_SHARE * island->impact_speed)
           && !bounce_matters(batch, edge, impact.speed);
}

static void resolve(Impacts *impacts, const Batch *batch, uint32_t index, Forecast impact) {
    ImpactSolver *solver = &impacts->solver;
    EdgeState *state = &solver->edges.items[index];
    const Edge *edge = &batch->edges[index];
    Island *island = edge->island;
    if (state->is_expected) island->impact_weights -= impact_claim(island, edge->contact->speed);
    state->is_expected = false;
    if (is_put_off(batch, edge, impact)) {
        island->is_short_of_work = true;
        state->impacts_left = 0;
        return;
    }
    float work = work_for(island, impact.speed);
    if (work < MIN_IMPACT_WORK && !state->is_guaranteed
        && (island->impact_work < MIN_IMPACT_WORK || !bounce_matters(batch, edge, impact.speed))) {
        give_up(impacts, batch, index, impact.speed);
        return;
    }
    // A ghost is better than nothing in the way, if no work is left to replace it.
    if (work > 4 * MIN_IMPACT_WORK && (!state->had_impact || edge->contact->restitution > 0)
        && drop_if_stale(batch, edge, impact.when))
        return;
    state->is_guaranteed = false;
    state->had_impact = true;
    island->impact_work -=
        impact_solver_run(solver, batch, index, impact.when, float_max(work, MIN_IMPACT_WORK),
                          work / impact_claim(island, impact.speed));
    if (solver->is_false) {
        state->impacts_left = 0;
        return;
    }
    state->impacts_left -= solver->bounces > 0 ? 1 - edge->contact->restitution : 1;
    island->is_short_of_work |= solver->is_cut_short;
    // What it sets off is part of the same blow.
    if (solver->is_left_wrong && impact.speed > ANTICIPATION * island->impact_speed)
        island->impacts_unfinished = 1;
    for (size_t i = 1; i < solver->bodies.count; i++)
        if (solver->bodies.items[i].is_open)
            follow_up(impacts, batch, &solver->bodies.items[i], impact.when);
}

bool impacts_resolve(Impacts *impacts, const Batch *batch) {
    EdgeState *states = impacts->solver.edges.items;
    for (size_t i = 0; i < impacts->watched.count; i++) {
        uint32_t index = impacts->watched.items[i];
        const Edge *edge = &batch->edges[index];
        if (states[index].is_skipped) continue;
        states[index].impacts_left = MAX_IMPACTS_PER_SUBSTEP;
        if (states[index].next_look > batch->now) continue;
        if (edge->island->impact_work < MIN_IMPACT_WORK && !states[index].is_guaranteed) {
            give_up(impacts, batch, index, forecast(batch, edge, 0).speed);
            continue;
        }
        schedule(impacts, batch, index, 0);
    }
    const bool any = impacts->queue.count > 0;
    while (impacts->queue.count > 0) {
        DueImpact due = queue_take(impacts);
        if (states[due.edge].impacts_left <= 0) continue;
        // An entry is out of date if an earlier impact has changed its time; it has another then.
        Forecast impact = forecast(batch, &batch->edges[due.edge], due.when);
        if (impact.when == due.when) resolve(impacts, batch, due.edge, impact);
    }
    return any;
}

static bool has_sunk(const Batch *batch, const Edge *edge) {
    float start = float4_least(float4_load(batch->manifolds[edge->contact->slot].gap));
    return float4_least(edge_approach(batch, edge).gap)
           < float_min(start, 0) - DEEP_SLOPS * edge_slop(batch, edge);
}

void impacts_end(const Impacts *impacts, const Batch *batch) {
    for (size_t i = 0; i < impacts->skipped.count; i++) {
        SkippedImpact skipped = impacts->skipped.items[i];
        const Edge *edge = &batch->edges[skipped.edge];
        if (batch->manifolds[edge->contact->slot].impulse == 0) continue;
        edge->island->bounces_lost += skipped.loses_bounce;
        edge->island->impacts_unfinished += has_sunk(batch, edge);
    }
    for (size_t i = 0; i < impacts->watched.count; i++) {
        const Edge *edge = &batch->edges[impacts->watched.items[i]];
        if (edge->island->is_short_of_work
            && !impacts->solver.edges.items[impacts->watched.items[i]].is_skipped)
            edge->island->impacts_unfinished += has_sunk(batch, edge);
    }
}
