#include "server/physics/collision/general/manifolds.h"

#include "server/physics/collision/general/recycling.h"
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
    chain->count = history->count = history->loaded_count = 0;
    history->cache = &store->extras.items[pair->slot].memory.cache;
    for (uint32_t slot = pair->slot; slot != NO_SLOT; slot = pairs_next_slot(store, slot)) {
        const Manifold *manifold = &store->manifolds.items[slot];
        chain->slots[chain->count++] = slot;
        if (!pair->touched || !manifold_is_used(manifold)) continue;
        int place = history->count++;
        if (manifold_is_loaded(manifold)) {
            if (place > history->loaded_count)
                history->normals[place] = history->normals[history->loaded_count];
            place = history->loaded_count++;
        }
        history->normals[place] = manifold->normal;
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
    for (Touch *touch = search->touches; touch < end; touch++) touch->slot = NO_SLOT;
    // The first round keeps a new touch from taking the forces of an old one beside it.
    const float cosines[] = {SAME_NORMAL, WARM_START_COSINE, -INFINITY};
    for (int round = pair->touched ? search->count < 2 : 2; round < 3; round++) {
        for (Touch *touch = search->touches; touch < end; touch++) {
            if (touch->slot != NO_SLOT) continue;
            take_slot(chain, store, touch, cosines[round]);
            touch->inherits = round < 2 && touch->slot != NO_SLOT ? 1.0f : 0;
        }
    }
    for (int i = 0; i < chain->count && (pair->touched || search->count > 0); i++)
        if (chain->slots[i] != NO_SLOT) store->manifolds.items[chain->slots[i]] = (Manifold){0};
}

/// Whether the spheres around the two stay apart.
static bool is_out_of_reach(const Body *a, const Body *b, float seconds) {
    float reach = a->core_radius + a->radius + a->margin + b->core_radius + b->radius + b->margin
                  + seconds * vec3_distance(a->velocity, b->velocity);
    Vec3 offset = vec3_sub(b->position, a->position);
    return vec3_dot(offset, offset) > reach * reach
           && a->core_radius + a->radius > 0;  // not the ground
}

/// Returns false if the pair needs a search.
static bool recycle(TouchSearch *search, Pairs *store, const Pair *pair, const Body *bodies,
                    float seconds) {
    Drift drift;
    search->count = 0;
    if (!recycling_holds(&store->extras.items[pair->slot].memory, &bodies[pair->a],
                         &bodies[pair->b], seconds, &drift))
        return false;
    for (uint32_t slot = pair->slot; pair->touched && slot != NO_SLOT;
         slot = pairs_next_slot(store, slot)) {
        if (!manifold_is_used(&store->manifolds.items[slot])) continue;
        Touch *touch = &search->touches[search->count++];
        if (!recycling_follow(&store->manifolds.items[slot], &drift, touch)) return false;
        touch->slot = slot;
        touch->restitution = store->extras.items[slot].restitution;
    }
    return true;
}

static void search_anew(GeneralScratch *scratch, Pairs *store, const Pair *pair,
                        const Flight *flight) {
    TouchSearch *search = &scratch->search;
    Chain chain;
    TouchHistory history;
    recall(store, pair, &chain, &history);
    touches_find(search, flight, &history);
    share_slots(&chain, store, pair, search);
    recycling_allow(&store->extras.items[pair->slot].memory, search->touches, search->count,
                    search->clearance, flight->slop);
    scratch->dropped += (uint64_t)search->dropped;
}

static size_t adopt(const Step *step, const Body *bodies, Pairs *store, const Touch *touches,
                    size_t count, Contact *contacts) {
    for (const Touch *touch = touches; touch < touches + count; touch++) {
        store->extras.items[touch->slot].restitution = touch->restitution;
        if (store->rollings.count > 0) store->rollings.items[touch->slot] = touch->rolling;
    }
    return step->collision->adopt_touches(step, bodies, store->manifolds.items, touches, count,
                                          contacts);
}

static void prefetch_pair(const Pairs *store, const Pair *pair) {
    const ManifoldExtra *extra = &store->extras.items[pair->slot];
    __builtin_prefetch(extra);
    __builtin_prefetch(&extra->restitution);
    if (!pair->touched) return;
    __builtin_prefetch(&store->manifolds.items[pair->slot].normal);
    __builtin_prefetch(&store->manifolds.items[pair->slot].force);
}

size_t general_find_contacts(GeneralScratch *scratch, const Step *step, const Shapes *shapes,
                             const Body *bodies, Pairs *store, Pair *pairs, size_t count,
                             Contact *contacts) {
    TouchSearch *search = &scratch->search;
    Pair *near[CHUNK];
    size_t near_count = 0, ready_count = 0;
    for (Pair *pair = pairs; pair < pairs + count; pair++) {
        bool is_near = !is_out_of_reach(&bodies[pair->a], &bodies[pair->b], step->seconds);
        pair->touched &= is_near;
        near[near_count] = pair;
        near_count += is_near;
    }

    Touch ready[CHUNK];
    for (size_t i = 0; i < near_count; i++) {
        Pair *pair = near[i];
        const Body *a = &bodies[pair->a], *b = &bodies[pair->b];
        if (i + 4 < near_count) prefetch_pair(store, near[i + 4]);
        if (!recycle(search, store, pair, bodies, step->seconds)) {
            Flight flight;
            flight_begin(&flight, a, shapes_get(shapes, a->shape), b, shapes_get(shapes, b->shape),
                         step->seconds);
            search_anew(scratch, store, pair, &flight);
        }
        pair->touched = search->count > 0;
        for (Touch *touch = search->touches; touch < search->touches + search->count; touch++) {
            touch->a = pair->a;
            touch->b = pair->b;
            touch->first_slot = pair->slot;
            if (touch->slot == NO_SLOT || ready_count == CHUNK)
                array_push(&scratch->late, *touch);
            else
                ready[ready_count++] = *touch;
        }
    }
    return adopt(step, bodies, store, ready, ready_count, contacts);
}

size_t general_finish_late(const Step *step, const Body *bodies, Pairs *store, Touch *late,
                           size_t count, Contact *contacts) {
    for (Touch *touch = late; touch < late + count; touch++)
        if (touch->slot == NO_SLOT) touch->slot = pairs_add_slot(store, touch->first_slot);
    return adopt(step, bodies, store, late, count, contacts);
}
