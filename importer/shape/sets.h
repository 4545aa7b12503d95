// Disjoint sets of the numbers below a count, by union-find.
#pragma once

#include <stdint.h>

#include "common/base/memory.h"

/// Each number is alone at first. The caller frees the result.
static inline uint32_t *sets_create(size_t count) {
    uint32_t *parents = memory_allocate(count, sizeof *parents);
    for (size_t i = 0; i < count; i++) parents[i] = (uint32_t)i;
    return parents;
}

/// The member that stands for its set.
static inline uint32_t sets_find(uint32_t *parents, uint32_t member) {
    while (parents[member] != member) member = parents[member] = parents[parents[member]];
    return member;
}

static inline void sets_join(uint32_t *parents, uint32_t a, uint32_t b) {
    uint32_t root = sets_find(parents, a);
    parents[sets_find(parents, b)] = root;
}
