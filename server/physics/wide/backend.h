// What one instruction set provides, as `kernels_NAME`.
#pragma once

#include "server/physics/collision/kernels.h"
#include "server/physics/solver/kernels.h"

typedef struct {
    CollisionKernels collision;
    SolverKernels solver;
} Kernels;
