#include "server/physics/collision/general/manifolds.h"

#include "server/physics/collision/kernels.h"

/// A pair's slots. A manifold with no normal is not in use.
typedef struct {
    int count;
    uint32_t slots[MAX_TOUCHES];  // NO_SLOT once a touch has taken it
} Chain;

void general_scratch_free(GeneralScratch *scratch) {
    array_free(&scratch->search.candidates);
    array_free(&scratch->late);
}

static void recall(Pairs *store, const Pair *pair, Chain *chain, TouchHistory *history) {
    chain->count = history->loaded_count = 0;
    history->cache = &store->extras.items[pair->slot].cache;
    for (uint32_t slot = pair->slot; slot != NO_SLOT; slot = pairs_next_slot(store, slot)) {
        const Manifold *manifold = &store->manifolds.items[slot];
        chain->slots[chain->count++] = slot;
        if (pair->touched && manifold_is_loaded(manifold))
            history->loaded_normals[history->loaded_count++] = manifold->normal;
    }
}

/// Takes the slot whose manifold is most like the touch, if any has a cosine above `least`.
static void take_slot(Chain *chain, const Pairs *store, Touch *touch, float least) {
    int best = -1;
    for (int i = 0; i < chain->count; i++) {
        if (chain->slots[i] == NO_SLOT) continue;
        float cosine = vec3_dot(store->manifolds.items[chain->slots[i]].normal, touch->normal);
        if (cosine <= least) continue;
        least = cosine;
        best = i;
    }
    touch->slot = best < 0 ? NO_SLOT : chain->slots[best];
    if (best >= 0) chain->slots[best] = NO_SLOT;
}

static void share_slots(Chain *chain, Pairs *store, const Pair *pair, TouchSearch *search) {
    Touch *end = search->touches + search->count;
    for (Touch *touch = search->touches; touch < end; touch++) {
        take_slot(chain, store, touch, pair->touched ? WARM_START_COSINE : INFINITY);
        touch->inherits = touch->slot != NO_SLOT;
    }
    for (Touch *touch = search->touches; touch < end; touch++)
        if (touch->slot == NO_SLOT) take_slot(chain, store, touch, -INFINITY);
    for (int i = 0; i < chain->count && (pair->touched || search->count > 0); i++)
        if (chain->slots[i] != NO_SLOT) store->manifolds.items[chain->slots[i]] = (Manifold){0};
}

/// Whether the spheres around the two stay apart.
static bool is_out_of_reach(const Body *a, const Body *b, float seconds) {
    float reach = a->core_radius + a->radius + a->margin + b->core_radius + b->radius + b->margin
                  + seconds * vec3_distance(a->velocity, b->velocity);
    Vec3 offset = vec3_sub(b->position, a->position);
    return vec3_dot(offset, offset) > reach * reach;
}

size_t general_find_contacts(GeneralScratch *scratch, const Step *step, const Shapes *shapes,
                             const Body *bodies, Pairs *store, Pair *pairs, size_t count,
                             Contact *contacts) {
    TouchSearch *search = &scratch->search;
    Touch ready[CHUNK];
    size_t ready_count = 0;
    for (Pair *pair = pairs; pair < pairs + count; pair++) {
        const Body *a = &bodies[pair->a], *b = &bodies[pair->b];
        const Shape *shape_a = shapes_get(shapes, a->shape);
        if (shape_a->kind != PLANE_SHAPE && is_out_of_reach(a, b, step->seconds)) {
            pair->touched = false;
            continue;
        }
        Flight flight;
        Chain chain;
        TouchHistory history;
        flight_begin(&flight, a, shape_a, b, shapes_get(shapes, b->shape), step->seconds);
        recall(store, pair, &chain, &history);
        touches_find(search, &flight, &history);
        share_slots(&chain, store, pair, search);
        scratch->dropped += (uint64_t)search->dropped;
        pair->touched = search->count > 0;

        for (int i = 0; i < search->count; i++) {
            Touch *touch = &search->touches[i];
            touch->a = pair->a;
            touch->b = pair->b;
            if (touch->slot == NO_SLOT || ready_count == CHUNK) {
                array_push(&scratch->late, (LateTouch){*touch, search->rolling[i], pair->slot});
                continue;
            }
            store->extras.items[touch->slot].rolling = search->rolling[i];
            ready[ready_count++] = *touch;
        }
    }
    return step->collision->adopt_touches(step, bodies, store->manifolds.items, ready, ready_count,
                                          contacts);
}

size_t general_finish_late(const Step *step, const Body *bodies, Pairs *store,
                           const LateTouch *late, size_t count, Contact *contacts) {
    Touch ready[CHUNK];
    for (size_t i = 0; i < count; i++) {
        ready[i] = late[i].touch;
        if (ready[i].slot == NO_SLOT) ready[i].slot = pairs_add_slot(store, late[i].first_slot);
        store->extras.items[ready[i].slot].rolling = late[i].rolling;
    }
    return step->collision->adopt_touches(step, bodies, store->manifolds.items, ready, count,
                                          contacts);
}
