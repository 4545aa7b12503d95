// Takes the islands through their substeps, and leaves each body's new velocity and its move.
//
// Threads take whole tasks, as schedule.h decides, or share a large island, as colouring.h
// describes.
#pragma once

#include "server/physics/solver/batch_solver.h"
#include "server/physics/solver/budget.h"
#include "server/physics/solver/mechanism_needs.h"
#include "server/physics/solver/schedule.h"
#include "server/physics/solver/substeps.h"

typedef struct {
    Schedule schedule;
    MechanismQueue by_load;
    Ids row_of;                   // by body: its row in its batch
    ARRAY(BodyHistory) history;   // by body
    bool has_rolling;             // whether any body has had rolling resistance
    ARRAY(Vec3) rolling_torques;  // N m, by slot; the caller sizes it if so
    BatchSolver scratch[TP_MAX_THREADS];
} Solver;

void solver_free(Solver *solver);
void solver_run(Solver *solver, const Step *step, Bodies *bodies, Islands *islands,
                const Pairs *pairs, Budget *budget);
