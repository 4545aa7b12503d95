// What kinematic bodies, springs and motors do to anchored pieces. No body in such a contact or
// joint is dynamic, so the solver never sees it.
#pragma once

#include "server/physics/bonds/masonry.h"

/// Lists as failures the bonds of each member that a kinematic body runs into: nothing stops one.
void driven_loads_of_bodies(Masonry *masonry, const WorldParts *world);

/// The same for a member that one drags by a joint, unless the joint is the weaker, and is listed
/// in `broken_joints`. Springs and stalled motors become steady loads.
void driven_loads_of_joints(Masonry *masonry, const WorldParts *world);
