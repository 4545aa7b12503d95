// Shapes of every kind, from a seed.
#pragma once

#include "tests/server/physics/rig.h"

enum { ALL_SHAPE_KINDS = TP_MESH + 1 };

/// About `size` across, and at least a tenth of that thick. A mesh is closed, and may be concave.
/// The caller releases it.
tp_shape random_any_shape(Random *random, int kind, float size);
