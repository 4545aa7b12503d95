// Arrays as the physics needs them, on top of common/base/array.h.
#pragma once

#include <stdint.h>

#include "common/base/array.h"

typedef ARRAY(uint32_t) Ids;

/// As array_reserve, for items that must begin on a cache line. Only the first `count` are kept.
#define array_reserve_aligned(array, wanted)                                                       \
    ((array)->items = array_grow_aligned((array)->items, (array)->count, &(array)->capacity,       \
                                         (wanted), sizeof(__typeof__(*(array)->items))))

/// The same for array_push.
#define array_push_aligned(array, ...)                                                             \
    (array_reserve_aligned(array, (array)->count + 1), array_push(array, __VA_ARGS__))

__attribute__((returns_nonnull)) void *
array_grow_aligned(void *items, size_t count, size_t *capacity, size_t wanted, size_t item_size);

/// For qsort and bsearch.
int ids_compare(const void *first, const void *second);

/// Into ascending order, without repeats.
void ids_sort_unique(Ids *ids);

/// How many chunks `count` things fill.
static inline size_t chunks_for(size_t count, size_t chunk_size) {
    return (count + chunk_size - 1) / chunk_size;
}

/// How many of `count` things are in the chunk that starts at `first`.
static inline size_t chunk_length(size_t first, size_t count, size_t chunk_size) {
    return count - first < chunk_size ? count - first : chunk_size;
}
