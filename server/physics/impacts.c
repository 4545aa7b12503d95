#include "server/physics/impacts.h"

#include <string.h>

#include "server/physics/strike.h"

#define NO_LINK UINT32_MAX

/// A link that rattles more often than this in one substep is left to the springs.
enum { MOST_STRIKES = 16, MOST_CROWD_STRIKES = 3 };

/// A step allows it the strikes of this many substeps. An island in a jam takes hundreds, and would
/// be struck in each, though its springs are then stiff enough to do without.
enum { RATIONED_SUBSTEPS = 8 };

/// Later than any substep's end.
static const float NO_IMPACT = 2;

/// The cosine within which a contact lies on the path of an impact's load.
static const float IN_LINE = 0.7f;

typedef struct {
    const Link *links[STRIKE_MAX_LINKS];
    size_t count;
    uint32_t rows[2 * STRIKE_MAX_LINKS];
    size_t row_count;
} Group;

void impacts_free(Impacts *impacts) {
    array_free(&impacts->watched);
    array_free(&impacts->queue);
    array_free(&impacts->links);
    array_free(&impacts->first_link);
    array_free(&impacts->tired);
}

static uint8_t most_strikes(const Link *link) {
    return link->island_contacts > CROWD ? MOST_CROWD_STRIKES : MOST_STRIKES;
}

/// In a crowd, an impact that cannot bounce is left to the springs.
static bool is_worth_striking(const Batch *batch, const Link *link) {
    return link->island_contacts <= CROWD || link_restitution(batch, link) > 0;
}

static bool expects_impact(const Batch *batch, const Link *link) {
    return link->contact->closing && is_worth_striking(batch, link);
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

/// The fraction of the substep, from `now` on, at which one of the link's points strikes.
static float time_of_impact(const Batch *batch, const Link *link, float now) {
    Approach approach = link_approach(batch, link);
    float when = NO_IMPACT;
    for (int i = 0; i < MANIFOLD_POINTS; i++)
        if (approach.closing[i] > IMPACT_SPEED * batch->substep
            && approach.gap[i] < approach.closing[i])
            when = float_min(when, approach.gap[i] / approach.closing[i]);
    return float_max(when, now);
}

static void schedule(Impacts *impacts, const Batch *batch, uint32_t link, float now) {
    float when = time_of_impact(batch, &batch->links[link], now);
    if (when < NO_IMPACT) queue_add(impacts, (DueImpact){when, link});
}

static uint32_t next_link(const Impacts *impacts, const Batch *batch, uint32_t link, uint32_t row) {
    return impacts->links.items[link].next[batch->links[link].row_b == row];
}

static void group_add(Group *group, const Link *link) {
    group->links[group->count++] = link;
    const uint32_t rows[2] = {link->row_a, link->row_b};
    for (int side = 0; side < 2; side++) {
        bool known = rows[side] == NO_ROW;
        for (size_t i = 0; i < group->row_count; i++) known |= group->rows[i] == rows[side];
        if (!known) group->rows[group->row_count++] = rows[side];
    }
}

/// Whether a link shares in an impact on one of its bodies. It does if it strikes in the same
/// instant, or if it backs that body up and cannot bounce. One that can bounce waits for its own
/// turn, so that a blow passes along a row of balls.
static bool shares_in(const Impacts *impacts, const Batch *batch, const Link *seed, uint32_t index,
                      float when) {
    const Link *link = &batch->links[index];
    bool backs_up = link->row_a == NO_ROW || link->row_b == NO_ROW;
    if (!backs_up && (link->island_contacts <= CROWD || link->contact->load > 0)) {
        const Manifold *manifolds = batch->manifolds;
        backs_up = fabsf(vec3_dot(manifolds[seed->contact->slot].normal,
                                  manifolds[link->contact->slot].normal))
                   > IN_LINE;
    }
    backs_up = backs_up && link_restitution(batch, link) == 0;
    if (!backs_up && !impacts->links.items[index].watched) return false;

    Approach approach = link_approach(batch, link);
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        bool touches = approach.gap[i] - when * approach.closing[i] <= link_graze(batch, link);
        if (touches && (backs_up || approach.closing[i] > IMPACT_SPEED * batch->substep))
            return true;
    }
    return false;
}

static void gather_group(Group *group, const Impacts *impacts, const Batch *batch,
                         DueImpact impact) {
    const Link *seed = &batch->links[impact.link];
    group->count = group->row_count = 0;
    group_add(group, seed);
    for (size_t r = 0; r < group->row_count; r++) {
        uint32_t row = group->rows[r];
        for (uint32_t link = impacts->first_link.items[row];
             link != NO_LINK && group->count < STRIKE_MAX_LINKS;
             link = next_link(impacts, batch, link, row)) {
            bool known = false;
            for (size_t i = 0; i < group->count; i++)
                known |= group->links[i] == &batch->links[link];
            if (!known && shares_in(impacts, batch, seed, link, impact.when))
                group_add(group, &batch->links[link]);
        }
    }
}

static void strike_group(Impacts *impacts, const Batch *batch, const Group *group, float when) {
    bool *tired = impacts->tired.items, patient = true;
    for (size_t i = 0; i < group->row_count; i++) patient &= !tired[group->rows[i]];
    if (!strike(batch, group->links, group->count, when, patient)) return;
    for (size_t i = 0; i < group->row_count; i++) tired[group->rows[i]] = true;
}

/// A struck body's other links may now strike too.
static void follow_up(Impacts *impacts, const Batch *batch, uint32_t row, float now) {
    for (uint32_t link = impacts->first_link.items[row]; link != NO_LINK;
         link = next_link(impacts, batch, link, row)) {
        LinkState *state = &impacts->links.items[link];
        if (!state->watched && is_worth_striking(batch, &batch->links[link])) {
            state->watched = true;
            array_push(&impacts->watched, link);
        }
        if (state->watched && state->strikes_left > 0) schedule(impacts, batch, link, now);
    }
}

void impacts_begin(Impacts *impacts, const Batch *batch) {
    array_clear(&impacts->watched);
    for (uint32_t link = 0; link < batch->link_count; link++)
        if (expects_impact(batch, &batch->links[link])) array_push(&impacts->watched, link);
    if (impacts->watched.count == 0) return;

    uint32_t *first_link = array_reserve(&impacts->first_link, batch->body_count);
    LinkState *states = array_reserve(&impacts->links, batch->link_count);
    array_clear(&impacts->tired);
    array_resize(&impacts->tired, batch->body_count);
    memset(first_link, 0xff, batch->body_count * sizeof *first_link);
    for (uint32_t link = 0; link < batch->link_count; link++) {
        const uint32_t rows[2] = {batch->links[link].row_a, batch->links[link].row_b};
        uint8_t strikes = most_strikes(&batch->links[link]);
        states[link] = (LinkState){.strikes_left = strikes,
                                   .ration = (uint8_t)(RATIONED_SUBSTEPS * strikes),
                                   .watched = expects_impact(batch, &batch->links[link])};
        for (int side = 0; side < 2; side++) {
            if (rows[side] == NO_ROW) continue;
            states[link].next[side] = first_link[rows[side]];
            first_link[rows[side]] = link;
        }
    }
}

void impacts_resolve(Impacts *impacts, const Batch *batch) {
    for (size_t i = 0; i < impacts->watched.count; i++) {
        uint32_t link = impacts->watched.items[i];
        LinkState *state = &impacts->links.items[link];
        uint8_t strikes = most_strikes(&batch->links[link]);
        state->strikes_left = strikes < state->ration ? strikes : state->ration;
        if (state->strikes_left > 0) schedule(impacts, batch, link, 0);
    }
    while (impacts->queue.count > 0) {
        // An entry is out of date if an earlier impact has changed its time; it has another then.
        DueImpact impact = queue_take(impacts);
        LinkState *state = &impacts->links.items[impact.link];
        if (state->strikes_left == 0
            || time_of_impact(batch, &batch->links[impact.link], impact.when) != impact.when)
            continue;
        state->strikes_left--;
        state->ration--;

        Group group;
        gather_group(&group, impacts, batch, impact);
        strike_group(impacts, batch, &group, impact.when);
        for (size_t i = 0; i < group.row_count; i++)
            follow_up(impacts, batch, group.rows[i], impact.when);
    }
}
