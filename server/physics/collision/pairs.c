#include "server/physics/collision/pairs.h"

#include <assert.h>

void pairs_free(Pairs *pairs) {
    for (int kind = 0; kind < PAIR_KIND_COUNT; kind++) array_free(&pairs->active[kind]);
    array_free(&pairs->manifolds);
    array_free(&pairs->dormant);
    array_free(&pairs->first_dormant);
    array_free(&pairs->free_slots);
}

void pair_chunks_add(PairChunks *chunks, PairKind kind, size_t first, size_t end) {
    for (; first < end; first += CHUNK)
        array_push(chunks, (PairChunk){kind, first, chunk_length(first, end, CHUNK)});
}

enum { RANK_GROUND, RANK_BOX, RANK_CAPSULE, RANK_SPHERE };

static int shape_rank(const Body *bodies, BodyId id) {
    static const int ranks[] = {
        [TP_BOX] = RANK_BOX, [TP_CAPSULE] = RANK_CAPSULE, [TP_SPHERE] = RANK_SPHERE};
    return id == GROUND ? RANK_GROUND : ranks[body_shape_kind(&bodies[id])];
}

/// Of two like shapes B is the smaller, since points are held from B's centre.
PairKind pair_order(const Body *bodies, BodyId *a, BodyId *b) {
    static const PairKind kinds[4][4] = {
        [RANK_GROUND] = {[RANK_BOX] = GROUND_BOX, GROUND_ROUND, GROUND_ROUND},
        [RANK_BOX] = {[RANK_BOX] = BOX_BOX, BOX_CAPSULE, BOX_SPHERE},
        [RANK_CAPSULE] = {[RANK_CAPSULE] = CAPSULE_CAPSULE, ROUND_SPHERE},
        [RANK_SPHERE] = {[RANK_SPHERE] = ROUND_SPHERE},
    };
    int rank_a = shape_rank(bodies, *a), rank_b = shape_rank(bodies, *b);
    Vec3 half_a = bodies[*a].half, half_b = bodies[*b].half;
    if (rank_a < rank_b
        || (rank_a == rank_b && vec3_dot(half_a, half_a) >= vec3_dot(half_b, half_b)))
        return kinds[rank_a][rank_b];
    BodyId first = *b;
    *b = *a;
    *a = first;
    return kinds[rank_b][rank_a];
}

static uint32_t take_slot(Pairs *pairs) {
    if (pairs->free_slots.count > 0) return array_pop(&pairs->free_slots);
    array_reserve_aligned(&pairs->manifolds, pairs->manifolds.count + 1);
    pairs->manifolds.items[pairs->manifolds.count] = (Manifold){0};
    return (uint32_t)pairs->manifolds.count++;
}

void pairs_add(Pairs *pairs, const Body *bodies, BodyId a, BodyId b) {
    assert(a != b);
    PairKind kind = pair_order(bodies, &a, &b);
    array_push(&pairs->active[kind], (Pair){.a = a, .b = b, .slot = take_slot(pairs)});
}

void pairs_drop(Pairs *pairs, Pair pair) {
    array_push(&pairs->free_slots, pair.slot);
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

const Pair *pairs_revive_one(Pairs *pairs, const Body *bodies, BodyId body) {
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
