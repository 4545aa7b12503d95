// Takes one batch through its substeps. Each substep is
//
//     the joints' rows are renewed    wide/joint_prepare.c, wide/joint_rows.c
//     impacts, in order of time       impacts.h; after any, the rows are renewed again
//     v += warm-start delta           wide/integrate.c
//     rolling resistance              rolling_contacts.h
//     the soft pass                   wide/solve.c, wide/joint_solve.c, direct_solver.h
//     delta pose += h v               wide/integrate.c
//     the relax pass, in some         wide/solve.c
//     the jointed bodies turn         wide/attitude.c
#pragma once

#include "server/physics/solver/constraint_graph.h"
#include "server/physics/solver/direct_solver.h"
#include "server/physics/solver/forced_bodies.h"
#include "server/physics/solver/gyroscopes.h"
#include "server/physics/solver/impacts.h"
#include "server/physics/solver/rolling_contacts.h"

/// One thread's scratch.
typedef struct {
    alignas(64) ConstraintGraph graph;
    Impacts impacts;
    Gyroscopes gyroscopes;
    ForcedBodies forced;
    RollingContacts rolling;
    DirectSolver direct;
    ARRAY(const Mechanism *) direct_mechanisms;
} BatchSolver;

void batch_solver_free(BatchSolver *solver);

/// Solves the batch that `graph` was filled with. `pool` is NULL when one thread has it to itself.
void batch_solver_run(BatchSolver *solver, const Bodies *bodies, Mechanisms *mechanisms,
                      Vec3 *rolling_torques, Pool *pool);
