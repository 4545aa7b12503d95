// A multiset of unordered pairs of bodies, in a hash table.
#pragma once

#include "server/physics/dynamics/body.h"

/// All zeroes is an empty set.
typedef struct {
    ARRAY(uint64_t) keys;  // a power of two of them, at most half in use; the rest are 0
    size_t count;
} PairSet;

/// The two must differ. A pair that is added twice must be removed twice.
void pair_set_add(PairSet *set, BodyId a, BodyId b);

/// Returns whether the pair was there.
bool pair_set_remove(PairSet *set, BodyId a, BodyId b);

bool pair_set_has(const PairSet *set, BodyId a, BodyId b);
void pair_set_clear(PairSet *set);
