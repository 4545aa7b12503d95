// Takes the islands through their substeps, and leaves each body's new velocity and its move.
//
// Threads take whole tasks, as schedule.h decides, or share a large island, as packing.h describes.
#pragma once

#include "server/physics/solver/budget.h"
#include "server/physics/solver/constraint_graph.h"
#include "server/physics/solver/forced_bodies.h"
#include "server/physics/solver/gyroscopes.h"
#include "server/physics/solver/impacts.h"
#include "server/physics/solver/schedule.h"
#include "server/physics/solver/substeps.h"

typedef struct {
    alignas(64) ConstraintGraph graph;
    Impacts impacts;
    Gyroscopes gyroscopes;
    ForcedBodies forced;
} SolverScratch;

typedef struct {
    Schedule schedule;
    Ids row_of;                  // by body: its row in its batch
    ARRAY(BodyHistory) history;  // by body
    SolverScratch scratch[TP_MAX_THREADS];
} Solver;

void solver_free(Solver *solver);
void solver_run(Solver *solver, const Step *step, Bodies *bodies, Islands *islands,
                Manifold *manifolds, Budget *budget);
