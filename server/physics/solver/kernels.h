// The solver's hot loops. Each is written once, in wide/, for every back end.
#pragma once

#include "server/physics/solver/batch.h"

/// Works on the bodies or the bundles from `first` to before `end`. For bodies, both are multiples
/// of MAX_LANES.
typedef void BatchKernel(const Batch *batch, size_t first, size_t end);

typedef struct SolverKernels {
    size_t lanes;
    size_t bundle_size;  // bytes

    // Over bodies, in wide/integrate.c.
    BatchKernel *load_bodies, *clear_warm_start, *integrate_velocities, *integrate_positions,
        *store_bodies;

    // Over bundles of contacts, in wide/prepare.c and wide/solve.c.
    BatchKernel *prepare, *reload_gaps, *warm_start, *solve, *relax, *relax_deep, *store_forces;
} SolverKernels;
