// The expanding polytope algorithm (van den Bergen, 2001), for cores that overlap deeply.
#pragma once

#include "server/physics/collision/general/convex.h"

/// The unit vector from A to B along which they overlap least, to within `tolerance` metres if
/// their faces are flat.
Double3 epa_normal(const Convex *a, const Convex *b, double tolerance);
