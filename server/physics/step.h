// What every phase of a step is given, beside the data that it works on.
#pragma once

#include <topple/physics.h>

#include "server/physics/pool.h"

enum {
    MAX_LANES = 16,
    CHUNK = 256,  // the most pairs or bodies in one call of a kernel; a multiple of every width
};

typedef struct {
    tp_world_def settings;
    float seconds, rate;  // the step's length, and steps per second
    const struct CollisionKernels *collision;
    const struct SolverKernels *solver;
    Pool *pool;
    uint64_t *counters;  // by tp_counter; only the caller's thread adds to them
} Step;
