// The solver's hot loops. Each is written once, in wide/, for every back end.
#pragma once

#include "server/physics/solver/batch.h"

/// Works on the bodies or the bundles from `first` to before `end`. For bodies, both are multiples
/// of MAX_LANES.
typedef void BatchKernel(const Batch *batch, size_t first, size_t end);

typedef struct SolverKernels {
    size_t lanes;
    size_t bundle_size;  // bytes
    size_t (*joint_bundle_size)(JointLayout layout);

    // Over bodies, in wide/integrate.c.
    BatchKernel *load_bodies, *clear_warm_start, *integrate_velocities, *integrate_positions,
        *store_bodies;

    // Over bundles of contacts, in wide/prepare.c and wide/solve.c.
    BatchKernel *prepare, *renew_inertia, *reload_gaps, *warm_start, *solve, *relax, *relax_deep,
        *hold_sunk, *unload, *store_forces;

    // Over the list of jointed rows, in wide/attitude.c.
    BatchKernel *add_gyroscopic, *turn_jointed;

    // Over bundles of joints, in wide/joint_*.c.
    BatchKernel *prepare_joints, *warm_start_joints, *advance_joints, *renew_joints, *solve_joints,
        *solve_joints_back, *store_joints;

    /// For the solvers that take one joint at a time. Returns how many rows the lane has.
    int (*read_joint_rows)(const Batch *batch, uint32_t lane, JointRow rows[MAX_JOINT_ROWS],
                           uint8_t slots[MAX_JOINT_ROWS]);

    /// Notes an impulse that the caller has applied to the bodies. One that `lasts` is repeated by
    /// the warm start; any other only counts towards the joint's load.
    void (*add_joint_impulse)(const Batch *batch, uint32_t lane, int row, float impulse,
                              bool lasts);
} SolverKernels;
