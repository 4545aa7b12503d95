// Waking bodies, which makes their dormant pairs active again.
#pragma once

#include "server/physics/collision/pairs.h"
#include "server/physics/dynamics/bodies.h"

/// Wakes the body's island at once. Does nothing for one that is awake or not dynamic.
void wake_body(Bodies *bodies, Pairs *pairs, BodyId id);

/// The same for a kinematic body, which wakes alone.
void wake_kinematic(Bodies *bodies, Pairs *pairs, BodyId id);

/// Wakes those that are jointed to the body, and restarts their time to sleep.
void wake_jointed(Bodies *bodies, Pairs *pairs, BodyId id);

/// Wakes the body, and those that touch it in dormant pairs.
void wake_touching(Bodies *bodies, Pairs *pairs, BodyId id);

/// Wakes the body, and whatever touches it even if it is static.
void wake_around(Bodies *bodies, Pairs *pairs, BodyId id);
