// Sweeps of pairs of any kind: by the kernels if they are primitives, and else by the general way.
#pragma once

#include "server/physics/collision/general/sweeps.h"
#include "server/physics/dynamics/bodies.h"

/// A body that need not be in a world.
typedef struct {
    const Body *body;
    const Shape *shape;
} Solid;

/// Sweeps the two at their velocities for one step. The normal is from the first to the second, and
/// only the second is inset. Allocates nothing.
CastResult cast_solids(const Step *step, Solid first, Solid second, CastGoal goal);

bool solid_contains(Solid solid, Vec3 point);

/// As the kernels' function of that name.
void find_times_of_impact(const Step *step, PairKind kind, const Bodies *bodies, const Pair *pairs,
                          size_t count, float *times);
