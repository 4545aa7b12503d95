#include "server/physics/collision/pairs.h"

#include <assert.h>

void pairs_free(Pairs *pairs) {
    for (int kind = 0; kind < PAIR_KIND_COUNT; kind++) array_free(&pairs->active[kind]);
    array_free(&pairs->manifolds);
    array_free(&pairs->extras);
    array_free(&pairs->rollings);
    array_free(&pairs->dormant);
    array_free(&pairs->first_dormant);
    array_free(&pairs->free_slots);
    array_free(&pairs->sensed);
    array_free(&pairs->ended);
}

void pair_chunks_add(PairChunks *chunks, PairKind kind, size_t first, size_t end) {
    // A composite pair costs much more, and has several contacts.
    const size_t size = kind == COMPOSITE_PAIR ? CHUNK / 4 : CHUNK;
    for (; first < end; first += size)
        array_push(chunks, (PairChunk){kind, first, chunk_length(first, end, size)});
}

/// Of two like shapes, or two general solids, B is the smaller, since points are held from B's
/// centre.
PairKind pair_kind(const Shape *a, const Shape *b, bool *swap) {
    static const PairKind kinds[SHAPE_TYPE_COUNT][SHAPE_TYPE_COUNT] = {
        [PLANE_SHAPE] = {[BOX_SHAPE] = GROUND_BOX, GROUND_ROUND, GROUND_ROUND},
        [BOX_SHAPE] = {[BOX_SHAPE] = BOX_BOX, BOX_CAPSULE, BOX_SPHERE},
        [CAPSULE_SHAPE] = {[CAPSULE_SHAPE] = CAPSULE_CAPSULE, ROUND_SPHERE},
        [SPHERE_SHAPE] = {[SPHERE_SHAPE] = ROUND_SPHERE},
    };
    if (!shape_is_primitive(a) || !shape_is_primitive(b)) {
        *swap = a->kind > MESH_SHAPE && b->kind > MESH_SHAPE ? a->outer_radius < b->outer_radius
                                                             : a->kind > b->kind;
        return shape_has_children(a) || shape_has_children(b) ? COMPOSITE_PAIR : CONVEX_PAIR;
    }
    *swap = a->kind > b->kind
            || (a->kind == b->kind && vec3_dot(a->half, a->half) < vec3_dot(b->half, b->half));
    return *swap ? kinds[b->kind][a->kind] : kinds[a->kind][b->kind];
}

PairKind pair_order(const Bodies *bodies, BodyId *a, BodyId *b) {
    const BodyId ids[2] = {*a, *b};
    bool swap;
    PairKind kind = pair_kind(bodies_shape(bodies, *a), bodies_shape(bodies, *b), &swap);
    *a = ids[swap];
    *b = ids[!swap];
    return kind;
}

static uint32_t take_slot(Pairs *pairs, bool is_general, bool may_roll) {
    uint32_t slot = (uint32_t)pairs->manifolds.count;
    if (pairs->free_slots.count > 0)
        slot = array_pop(&pairs->free_slots);
    else
        array_push_aligned(&pairs->manifolds, (Manifold){0});
    if (!is_general && pairs->extras.count == 0) return slot;
    while (pairs->extras.count < pairs->manifolds.count)
        array_push(&pairs->extras, (ManifoldExtra){.next = NO_SLOT});
    pairs->extras.items[slot] = (ManifoldExtra){.next = NO_SLOT};
    if ((is_general && may_roll) || pairs->rollings.count > 0)
        array_resize(&pairs->rollings, pairs->manifolds.count)[slot] = (Rolling){0};
    return slot;
}

static bool may_be_curved(const Shape *shape) {
    return shape->radius > 0 || shape->kind == CYLINDER_SHAPE || shape->kind == COMPOUND_SHAPE;
}

uint32_t pairs_take_slot(Pairs *pairs, const Bodies *bodies, BodyId a, BodyId b) {
    const Shape *first = bodies_shape(bodies, a), *second = bodies_shape(bodies, b);
    return take_slot(pairs, !shape_is_primitive(first) || !shape_is_primitive(second),
                     may_be_curved(first) || may_be_curved(second));
}

uint32_t pairs_add_slot(Pairs *pairs, uint32_t first) {
    uint32_t slot = take_slot(pairs, true, false);
    pairs->extras.items[slot].next = pairs->extras.items[first].next;
    return pairs->extras.items[first].next = slot;
}

void pairs_add(Pairs *pairs, const Bodies *bodies, BodyId a, BodyId b) {
    assert(a != b);
    PairKind kind = pair_order(bodies, &a, &b);
    array_push(&pairs->active[kind],
               (Pair){.a = a, .b = b, .slot = pairs_take_slot(pairs, bodies, a, b)});
}

void pairs_drop(Pairs *pairs, Pair pair) {
    for (uint32_t slot = pair.slot; slot != NO_SLOT; slot = pairs_next_slot(pairs, slot))
        array_push(&pairs->free_slots, slot);
    if (pair.has_begun) array_push(&pairs->ended, pair);
}

static BodyId body_on_side(const Pair *pair, uint32_t side) {
    return side ? pair->b : pair->a;
}

void pairs_make_dormant(Pairs *pairs, Pair pair) {
    if (pairs->dormant.count <= pair.slot) array_resize(&pairs->dormant, pairs->manifolds.count);
    DormantPair *dormant = pairs->dormant.items;
    dormant[pair.slot].pair = pair;
    for (uint32_t side = 0; side < 2; side++) {
        BodyId body = body_on_side(&pair, side);
        while (pairs->first_dormant.count <= body)
            array_push(&pairs->first_dormant, NO_DORMANT_LINK);
        uint32_t link = 2 * pair.slot + side, next = pairs->first_dormant.items[body];
        dormant[pair.slot].next[side] = next;
        dormant[pair.slot].previous[side] = NO_DORMANT_LINK;
        if (next != NO_DORMANT_LINK) dormant[next / 2].previous[next % 2] = link;
        pairs->first_dormant.items[body] = link;
    }
}

const Pair *pairs_revive_one(Pairs *pairs, const Bodies *bodies, BodyId body) {
    if (body >= pairs->first_dormant.count || pairs->first_dormant.items[body] == NO_DORMANT_LINK)
        return NULL;
    DormantPair *dormant = pairs->dormant.items,
                *revived = &dormant[pairs->first_dormant.items[body] / 2];
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t next = revived->next[side], previous = revived->previous[side];
        if (next != NO_DORMANT_LINK) dormant[next / 2].previous[next % 2] = previous;
        if (previous != NO_DORMANT_LINK)
            dormant[previous / 2].next[previous % 2] = next;
        else
            pairs->first_dormant.items[body_on_side(&revived->pair, side)] = next;
    }
    Pair *pair = &revived->pair;
    PairKind kind = pair_order(bodies, &pair->a, &pair->b);
    array_push(&pairs->active[kind], *pair);
    return pair;
}
