// Picks pairs out of a chunk, and packs them into full lanes.
#pragma once

#include "server/physics/wide/kernels.h"
#include "server/physics/wide/moving_pair.h"

typedef struct {
    uint32_t items[CHUNK];  // indices into the chunk
    size_t count;
} Shortlist;

/// One pair in each lane.
typedef struct {
    uint32_t items[LANES], a[LANES], b[LANES];
    size_t count;
    MovingPair moving;
} Lanes;

WIDE_INLINE void shortlist_all(Shortlist *list, size_t count) {
    for (list->count = 0; list->count < count; list->count++)
        list->items[list->count] = (uint32_t)list->count;
}

WIDE_INLINE void shortlist_add(Shortlist *list, const Lanes *lanes, uint32_t lane_bits) {
    for (lane_bits &= (1U << lanes->count) - 1; lane_bits; lane_bits &= lane_bits - 1)
        list->items[list->count++] = lanes->items[__builtin_ctz(lane_bits)];
}

WIDE_INLINE void prefetch_body(const Body *body) {
    __builtin_prefetch(&body->position);
    __builtin_prefetch(&body->velocity);
}

/// Loads the listed pairs from `first` on, and sends for the ones after them.
WIDE_INLINE void load_lanes(Lanes *lanes, const Body *bodies, const Pair *pairs,
                            const Shortlist *list, size_t first) {
    size_t left = list->count - first;
    lanes->count = left < LANES ? left : LANES;
    fill_lanes(lanes->items, &list->items[first], left);
    for (size_t lane = 0; lane < LANES; lane++) {
        lanes->a[lane] = pairs[lanes->items[lane]].a;
        lanes->b[lane] = pairs[lanes->items[lane]].b;
    }
    WIDE(moving_pair_load)(&lanes->moving, bodies, lanes->a, lanes->b);
    for (size_t i = first + LANES; i < list->count && i < first + LANES + LANES; i++) {
        prefetch_body(&bodies[pairs[list->items[i]].a]);
        prefetch_body(&bodies[pairs[list->items[i]].b]);
    }
}
