#include "server/physics/impacts.h"

#include "server/physics/budget.h"

/// A link that rattles more often than this in one substep is left to the springs.
enum { MOST_STRIKES = 16 };

/// Later than any substep's end.
static const float NO_IMPACT = 2;

void impacts_free(Impacts *impacts) {
    array_free(&impacts->watched);
    array_free(&impacts->queue);
    strike_free(&impacts->strike);
}

static bool is_sooner(DueImpact a, DueImpact b) {
    return a.when < b.when || (a.when == b.when && a.link < b.link);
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

/// The fraction of the substep, from `now` on, at which one of the link's points strikes, and
/// the speed of the fastest that does.
static float time_of_impact(const Batch *batch, const Link *link, float now, float *speed) {
    Approach approach = link_approach(batch, link);
    float when = NO_IMPACT;
    *speed = 0;
    for (int i = 0; i < MANIFOLD_POINTS; i++)
        if (approach.closing[i] > approach.least_closing && approach.gap[i] < approach.closing[i]) {
            when = float_min(when, approach.gap[i] / approach.closing[i]);
            *speed = float_max(*speed, approach.closing[i] / batch->substep);
        }
    return float_max(when, now);
}

static void schedule(Impacts *impacts, const Batch *batch, uint32_t link, float now) {
    const LinkState *state = &impacts->strike.links.items[link];
    Island *island = batch->links[link].island;
    if (state->strikes_left == 0 || (!state->is_sure && island->impact_work < LEAST_IMPACT_WORK))
        return;
    island->impact_work--;
    float speed, when = time_of_impact(batch, &batch->links[link], now, &speed);
    if (when < NO_IMPACT) queue_add(impacts, (DueImpact){when, link});
}

static void watch(Impacts *impacts, uint32_t link) {
    LinkState *state = &impacts->strike.links.items[link];
    state->is_watched = true;
    state->strikes_left = MOST_STRIKES;
    array_push(&impacts->watched, link);
}

/// A contact that a sweep placed further along a path is a ghost once the body has left that path.
/// The late impacts find where the two really meet.
static bool drop_if_stale(const Batch *batch, const Link *link, const Striker *body, float time) {
    const Contact *contact = link->contact;
    if (contact->load > 0
        || (contact->time - time) * striker_change(body) <= 4 * link_graze(batch, link))
        return false;
    for (int i = 0; i < MANIFOLD_POINTS; i++) batch->manifolds[contact->slot].gap[i] = NO_GAP;
    batch->reload_gaps(batch, link->bundle, link->bundle + 1);
    batch_bend(batch, body->row, time);
    return true;
}

/// A struck body's other links may now strike too. Stale ones are dropped only if `has_work`, since
/// a ghost is better than nothing in the way.
static void follow_up(Impacts *impacts, const Batch *batch, const Striker *body, float now,
                      bool has_work) {
    const Strike *strike = &impacts->strike;
    for (uint32_t index = strike->first_link.items[body->row]; index != NO_LINK;
         index = next_link(strike, batch, index, body->row)) {
        const LinkState *state = &strike->links.items[index];
        const Link *link = &batch->links[index];
        if (has_work && !state->was_struck
            && drop_if_stale(batch, link, body, batch->now + now * batch->substep))
            continue;
        if (!state->is_watched && link->island->impact_work >= LEAST_IMPACT_WORK)
            watch(impacts, index);
        schedule(impacts, batch, index, now);
    }
}

void impacts_begin(Impacts *impacts, const Batch *batch) {
    array_clear(&impacts->watched);
    for (uint32_t index = 0; index < batch->link_count; index++) {
        const Contact *contact = batch->links[index].contact;
        if (contact->speed == 0) continue;
        Island *island = batch->links[index].island;
        float share = impact_weight(contact->speed) / island->impact_weights;
        bool is_sure = contact->bounces && SURE_BOUNCES * share >= 1;
        if (!is_sure && share * island->impact_work < LEAST_IMPACT_WORK) {
            island->impacts_skipped += contact->speed > SURE_BOUNCE_SPEED;
            continue;
        }
        if (impacts->watched.count == 0) strike_begin_batch(&impacts->strike, batch);
        watch(impacts, index);
        impacts->strike.links.items[index].is_expected = true;
        impacts->strike.links.items[index].is_sure = is_sure;
    }
}

/// Its share beside those that are expected, less some for those that it sets off.
static float work_for(const Island *island, float speed) {
    float weight = impact_weight(speed);
    return 0.75f * island->impact_work * weight / (weight + float_max(island->impact_weights, 0));
}

static void resolve(Impacts *impacts, const Batch *batch, DueImpact impact, float speed) {
    Strike *strike = &impacts->strike;
    LinkState *state = &strike->links.items[impact.link];
    const Link *link = &batch->links[impact.link];
    Island *island = link->island;
    if (state->is_expected) island->impact_weights -= impact_weight(link->contact->speed);
    state->is_expected = false;
    float work = work_for(island, speed);
    if (work < LEAST_IMPACT_WORK && !state->is_sure) {
        island->impacts_skipped += speed > SURE_BOUNCE_SPEED;
        state->strikes_left = 0;
        return;
    }
    state->is_sure = false;
    state->was_struck = true;
    state->strikes_left--;
    island->impact_work -=
        strike_resolve(strike, batch, impact.link, impact.when, float_max(work, LEAST_IMPACT_WORK));
    island->impacts_cut_short += strike->is_cut_short;
    for (size_t i = 1; i < strike->bodies.count; i++)
        if (strike->bodies.items[i].is_open)
            follow_up(impacts, batch, &strike->bodies.items[i], impact.when,
                      work > 4 * LEAST_IMPACT_WORK);
}

void impacts_resolve(Impacts *impacts, const Batch *batch) {
    LinkState *states = impacts->strike.links.items;
    for (size_t i = 0; i < impacts->watched.count; i++) {
        states[impacts->watched.items[i]].strikes_left = MOST_STRIKES;
        schedule(impacts, batch, impacts->watched.items[i], 0);
    }
    while (impacts->queue.count > 0) {
        // An entry is out of date if an earlier impact has changed its time; it has another then.
        DueImpact impact = queue_take(impacts);
        float speed;
        if (states[impact.link].strikes_left > 0
            && time_of_impact(batch, &batch->links[impact.link], impact.when, &speed)
                   == impact.when)
            resolve(impacts, batch, impact, speed);
    }
}
