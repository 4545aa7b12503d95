// The entries of one back end's table; kernels.h says what each does.
#pragma once

#include "server/physics/kernels.h"
#include "server/physics/simd/wide.h"

void WIDE(search_tree)(const Tree *tree, const Bounds *bounds, Ids *found);
size_t WIDE(find_contacts)(PairKind kind, const Body *bodies, Manifold *manifolds, Pair *pairs,
                           size_t count, Contact *contacts);
void WIDE(find_stops)(PairKind kind, const Body *bodies, const Pair *pairs, size_t count,
                      float *stops);
void WIDE(probe)(PairKind kind, const Body two[2], float tolerance, Probe *probe);
BatchKernel WIDE(load_bodies), WIDE(clear_boost), WIDE(kick), WIDE(drift), WIDE(store_bodies);
BatchKernel WIDE(reload_gaps), WIDE(prepare), WIDE(warm_start), WIDE(solve), WIDE(relax),
    WIDE(store_forces);
void WIDE(move_bodies)(Body *bodies, const BodyId *ids, size_t count);
void WIDE(bound_paths)(const Body *bodies, const BodyId *ids, size_t count, bool solved,
                       Bounds *bounds);

/// Fills `lanes` with first, first + 1 and so on.
WIDE_INLINE void count_lanes(uint32_t lanes[LANES], size_t first) {
    for (size_t i = 0; i < LANES; i++) lanes[i] = (uint32_t)(first + i);
}
