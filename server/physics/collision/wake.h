// Waking bodies, which makes their dormant pairs active again.
#pragma once

#include "server/physics/collision/pairs.h"
#include "server/physics/dynamics/bodies.h"

/// Wakes the body's island at once. Does nothing for one that is awake or static.
void wake_body(Bodies *bodies, Pairs *pairs, BodyId id);

/// Wakes the body, and whatever touches it even if it is static.
void wake_around(Bodies *bodies, Pairs *pairs, BodyId id);
