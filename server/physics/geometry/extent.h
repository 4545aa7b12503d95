// How far a convex shape reaches.
#pragma once

#include "server/physics/geometry/bvh.h"
#include "server/physics/geometry/shape.h"

/// Its tightest bounds, with its centre and principal axes at `pose`.
BvhBox convex_bounds(const Shape *shape, Transform pose);

/// m from the origin to its furthest point, at such a pose.
float convex_reach(const Shape *shape, Transform pose);
