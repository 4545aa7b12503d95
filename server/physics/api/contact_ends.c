#include "server/physics/api/contact_ends.h"

void contact_ends_free(ContactEnds *ends) {
    array_free(&ends->events);
    array_free(&ends->struck.keys);
    array_free(&ends->begun.keys);
}

static void report_end(ContactEnds *ends, const Bodies *bodies, BodyId a, BodyId b) {
    array_push(&ends->events, (tp_contact_end_event){.a = bodies_handle(bodies, a),
                                                     .b = bodies_handle(bodies, b),
                                                     .user_data_a = bodies->items[a].user_data,
                                                     .user_data_b = bodies->items[b].user_data});
}

static bool is_touching(const Bodies *bodies, const Pairs *pairs, const Pair *pair) {
    const float slop = float_min(bodies->items[pair->a].slop, bodies->items[pair->b].slop);
    for (uint32_t slot = pair->slot; pair->touched && slot != NO_SLOT;
         slot = pairs_next_slot(pairs, slot)) {
        const Manifold *manifold = &pairs->manifolds.items[slot];
        const float *gap = manifold->gap;
        float least = float_min(float_min(gap[0], gap[1]), float_min(gap[2], gap[3]));
        if (manifold_is_used(manifold) && (manifold->impulse > 0 || least < TOUCH_SLOPS * slop))
            return true;
    }
    return false;
}

static void follow_pair(ContactEnds *ends, const Bodies *bodies, const Pairs *pairs, Pair *pair) {
    if (pair_set_remove(&ends->struck, pair->a, pair->b)) {
        if (!pair->has_begun) pair_set_add(&ends->begun, pair->a, pair->b);
        pair->has_begun = true;
    } else if (pair->has_begun && !is_touching(bodies, pairs, pair)) {
        pair->has_begun = false;
        report_end(ends, bodies, pair->a, pair->b);
    }
}

void contact_ends_gather(ContactEnds *ends, const Bodies *bodies, Pairs *pairs,
                         ContactEvents *events) {
    while (pairs->ended.count > 0) {
        Pair pair = array_pop(&pairs->ended);
        report_end(ends, bodies, pair.a, pair.b);
    }
    for (size_t i = 0; i < events->count; i++) {
        BodyId a = bodies_find(bodies, events->items[i].a),
               b = bodies_find(bodies, events->items[i].b);
        if (!pair_set_has(&ends->struck, a, b)) pair_set_add(&ends->struck, a, b);
    }
    for (PairKind kind = 0; kind < PAIR_KIND_COUNT; kind++)
        for (size_t i = 0; i < pairs->active[kind].count; i++)
            follow_pair(ends, bodies, pairs, &pairs->active[kind].items[i]);
    for (size_t i = 0; i < events->count; i++) {
        BodyId a = bodies_find(bodies, events->items[i].a),
               b = bodies_find(bodies, events->items[i].b);
        // A late impact may be between bodies that have no pair, and so is over at once.
        bool has_no_pair = pair_set_remove(&ends->struck, a, b);
        events->items[i].begins = has_no_pair || pair_set_remove(&ends->begun, a, b);
        if (has_no_pair) report_end(ends, bodies, a, b);
    }
}
