// Gives the touches of general pairs their manifolds.
//
// A pair has a chain of slots, as many as it has ever needed at once. Threads cannot lengthen a
// chain, so a touch with no slot, or no room among its chunk's contacts, is left for afterwards.
#pragma once

#include "server/physics/collision/general/touches.h"
#include "server/physics/collision/pairs.h"

typedef ARRAY(Touch) Touches;

/// One thread's.
typedef struct {
    TouchSearch search;
    Touches late;
    uint64_t dropped;
} GeneralScratch;

void general_scratch_free(GeneralScratch *scratch);

/// As the kernels' `find_contacts`, but that it may add to the late touches. The pairs name their
/// places in `bodies`, and their slots in `store`.
size_t general_find_contacts(GeneralScratch *scratch, const Step *step, const Shapes *shapes,
                             const Body *bodies, Pairs *store, Pair *pairs, size_t count,
                             Contact *contacts);

/// Makes the manifolds of up to CHUNK late touches, and returns how many contacts it wrote.
size_t general_finish_late(const Step *step, const Body *bodies, Pairs *store, Touch *late,
                           size_t count, Contact *contacts);
