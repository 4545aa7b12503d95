#include "server/physics/collision/pairs.h"

#include <assert.h>

void pairs_free(Pairs *pairs) {
    for (int kind = 0; kind < PAIR_KIND_COUNT; kind++) array_free(&pairs->active[kind]);
    array_free(&pairs->manifolds);
    array_free(&pairs->dormant);
    array_free(&pairs->first_dormant);
    array_free(&pairs->free_slots);
    array_free(&pairs->sensed);
    array_free(&pairs->ended);
}

void pair_chunks_add(PairChunks *chunks, PairKind kind, size_t first, size_t end) {
    for (; first < end; first += CHUNK)
        array_push(chunks, (PairChunk){kind, first, chunk_length(first, end, CHUNK)});
}

/// Of two like shapes B is the smaller, since points are held from B's centre.
PairKind pair_kind(const Shape *a, const Shape *b, bool *swap) {
    static const PairKind kinds[SHAPE_TYPE_COUNT][SHAPE_TYPE_COUNT] = {
        [PLANE_SHAPE] = {[BOX_SHAPE] = GROUND_BOX, GROUND_ROUND, GROUND_ROUND},
        [BOX_SHAPE] = {[BOX_SHAPE] = BOX_BOX, BOX_CAPSULE, BOX_SPHERE},
        [CAPSULE_SHAPE] = {[CAPSULE_SHAPE] = CAPSULE_CAPSULE, ROUND_SPHERE},
        [SPHERE_SHAPE] = {[SPHERE_SHAPE] = ROUND_SPHERE},
    };
    // Until they have routines of their own, the other kinds collide as their boxes.
    ShapeType first = a->kind != PLANE_SHAPE && a->kind < BOX_SHAPE ? BOX_SHAPE : a->kind,
              second = b->kind != PLANE_SHAPE && b->kind < BOX_SHAPE ? BOX_SHAPE : b->kind;
    *swap = first > second
            || (first == second && vec3_dot(a->half, a->half) < vec3_dot(b->half, b->half));
    return *swap ? kinds[second][first] : kinds[first][second];
}

PairKind pair_order(const Bodies *bodies, BodyId *a, BodyId *b) {
    const BodyId ids[2] = {*a, *b};
    bool swap;
    PairKind kind = pair_kind(bodies_shape(bodies, *a), bodies_shape(bodies, *b), &swap);
    *a = ids[swap];
    *b = ids[!swap];
    return kind;
}

static uint32_t take_slot(Pairs *pairs) {
    if (pairs->free_slots.count > 0) return array_pop(&pairs->free_slots);
    array_reserve_aligned(&pairs->manifolds, pairs->manifolds.count + 1);
    pairs->manifolds.items[pairs->manifolds.count] = (Manifold){0};
    return (uint32_t)pairs->manifolds.count++;
}

void pairs_add(Pairs *pairs, const Bodies *bodies, BodyId a, BodyId b) {
    assert(a != b);
    PairKind kind = pair_order(bodies, &a, &b);
    array_push(&pairs->active[kind], (Pair){.a = a, .b = b, .slot = take_slot(pairs)});
}

void pairs_drop(Pairs *pairs, Pair pair) {
    array_push(&pairs->free_slots, pair.slot);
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
