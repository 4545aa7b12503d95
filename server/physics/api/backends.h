// Chooses among the back ends that were compiled in.
#pragma once

#include "server/physics/wide/backend.h"

/// NULL for a back end that this build or this CPU lacks.
const Kernels *kernels_for(tp_simd simd);

tp_simd widest_simd(void);
