// Takes the islands through their substeps, and leaves each body's new velocity and its move.
//
// Threads take whole tasks, as schedule.h decides, or share a large island, as packing.h describes.
#pragma once

#include "server/physics/effort.h"
#include "server/physics/gyroscopes.h"
#include "server/physics/impacts.h"
#include "server/physics/packing.h"
#include "server/physics/schedule.h"

typedef struct {
    alignas(64) Packing packing;
    Impacts impacts;
    Gyroscopes gyroscopes;
} Workbench;

typedef struct {
    Schedule schedule;
    Ids row_of;             // by body: its row in its batch
    ARRAY(Effort) efforts;  // by body
    Workbench benches[TP_MAX_THREADS];
} Solver;

void solver_free(Solver *solver);
void solver_run(tp_world *world);
