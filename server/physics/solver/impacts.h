// Finds the impacts of each substep and resolves them in order of time, ahead of the springs.
//
// The springs suit lasting contact. An impact left to them would be smeared over several substeps,
// would not bounce, and would be repeated by the warm start.
// So that is what becomes of one only when its share of the budget is too small.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/solver/impact_solver.h"

typedef struct {
    float when;  // a fraction of the substep
    uint32_t edge;
} DueImpact;

/// One that was left to the springs, in whole or in part.
typedef struct {
    uint32_t edge;
    bool loses_bounce;
} SkippedImpact;

typedef struct {
    Ids watched;  // the edges that may have an impact
    ARRAY(SkippedImpact) skipped;
    ARRAY(DueImpact) queue;  // a binary heap, soonest first
    ImpactSolver solver;
} Impacts;

void impacts_free(Impacts *impacts);

/// Once for each batch.
void impacts_begin(Impacts *impacts, const Batch *batch);

/// Before each of its substeps. Returns whether any was due.
bool impacts_resolve(Impacts *impacts, const Batch *batch);

/// After the last, once the manifolds have their impulses. Counts what has been left wrong.
void impacts_end(const Impacts *impacts, const Batch *batch);
