// Every pair of bodies whose bounds overlap, with room for its manifold.
//
// A pair with a body that is awake is active, and listed by kind. Any other is dormant: it hangs in
// a list on each of its bodies, and costs a step nothing.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/collision/manifold_extra.h"
#include "server/physics/dynamics/bodies.h"

typedef ARRAY(Pair) PairList;

/// Up to CHUNK pairs of one kind, in some list.
typedef struct {
    PairKind kind;
    size_t first, count;
} PairChunk;

typedef ARRAY(PairChunk) PairChunks;

#define NO_DORMANT_LINK UINT32_MAX

/// A link is twice a slot, plus one on the side of body B.
typedef struct {
    Pair pair;
    uint32_t next[2], previous[2];
} DormantPair;

/// A sensor and a body near it. These need no manifold, and are never dormant.
typedef struct {
    BodyId sensor, visitor;
    bool is_inside;
    bool has_changed;  // one of them had new bounds at the start of this step
} SensorPair;

typedef struct {
    PairList active[PAIR_KIND_COUNT];
    ARRAY(Manifold) manifolds;    // by slot
    ARRAY(ManifoldExtra) extras;  // by slot, once there has been a general pair
    ARRAY(Rolling) rollings;      // the same, once one may have been curved
    bool has_new_materials;       // since the last step
    ARRAY(DormantPair) dormant;   // by slot
    Ids first_dormant;            // a link, by body
    Ids free_slots;
    ARRAY(SensorPair) sensed;
    PairList ended;  // dropped in this step while they were owed an end
} Pairs;

void pairs_free(Pairs *pairs);

/// Appends chunks that cover the pairs from `first` to before `end`.
void pair_chunks_add(PairChunks *chunks, PairKind kind, size_t first, size_t end);

/// Also says whether the kind has the two the other way round.
PairKind pair_kind(const Shape *a, const Shape *b, bool *swap);

/// Swaps the two into the order that their kind of pair has, and returns that kind.
PairKind pair_order(const Bodies *bodies, BodyId *a, BodyId *b);

void pairs_add(Pairs *pairs, const Bodies *bodies, BodyId a, BodyId b);

/// Makes room for the first manifold of two bodies.
uint32_t pairs_take_slot(Pairs *pairs, const Bodies *bodies, BodyId a, BodyId b);

/// The same for a further manifold of the pair whose first is in `first`.
uint32_t pairs_add_slot(Pairs *pairs, uint32_t first);

/// Of the same pair, or NO_SLOT. A manifold that is not in use has no normal.
static inline uint32_t pairs_next_slot(const Pairs *pairs, uint32_t slot) {
    return pairs->extras.count > 0 ? pairs->extras.items[slot].next : NO_SLOT;
}

/// These take a pair that the caller has removed from its active list.
void pairs_drop(Pairs *pairs, Pair pair);
void pairs_make_dormant(Pairs *pairs, Pair pair);

/// Makes one of the body's dormant pairs active and returns it, or NULL when it has no more.
const Pair *pairs_revive_one(Pairs *pairs, const Bodies *bodies, BodyId body);
