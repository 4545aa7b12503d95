// A rock from a seed, as a hull with the same bits on every platform.
#pragma once

#include <topple/physics.h>

#include "common/math/random.h"

/// It just fits a box of `size` about the origin. Otherwise as tp_hull_create.
tp_problem rock_create(Random *random, Vec3 size, tp_shape *hull);
