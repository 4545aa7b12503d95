// Sweeps of whole bodies of any shapes: the earliest of their children's.
#pragma once

#include "server/physics/collision/general/flight.h"
#include "server/physics/collision/kernels.h"

typedef struct {
    float tolerance;  // m short of the surface at which it may end
    float inset;      // m by which the shapes must overlap; it is added to the result's distance
    float range;      // m: a body at rest that is further away may be given any greater distance
} CastGoal;

/// As the kernels' `cast`.
CastResult general_cast(const Flight *flight, CastGoal goal);

/// As the kernels' `find_times_of_impact`, for one pair.
float general_time_of_impact(Flight *flight);
