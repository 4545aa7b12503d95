// Finds the impacts of each substep and resolves them in order of time, ahead of the springs.
//
// The springs suit lasting contact. An impact left to them would be smeared over several substeps,
// would not bounce, and would be repeated by the warm start.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/batch.h"

typedef struct {
    float when;  // a fraction of the substep
    uint32_t link;
} DueImpact;

typedef struct {
    uint32_t next[2];      // in the lists of its two rows
    uint8_t strikes_left;  // in this substep
    uint8_t ration;        // of strikes, for the rest of the step
    bool watched;
} LinkState;

typedef struct {
    Ids watched;             // the links that may have an impact
    ARRAY(DueImpact) queue;  // a binary heap, soonest first
    ARRAY(LinkState) links;
    Ids first_link;     // by row
    ARRAY(bool) tired;  // by row: it has had its one costly impact of this step
} Impacts;

void impacts_free(Impacts *impacts);

/// Once for each batch.
void impacts_begin(Impacts *impacts, const Batch *batch);

/// Before each of its substeps.
void impacts_resolve(Impacts *impacts, const Batch *batch);
