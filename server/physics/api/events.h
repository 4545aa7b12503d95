// What the last step did, for the library's user.
#pragma once

#include <topple/physics.h>

/// Gathers the contact events, after the solver and before the bodies move.
void events_gather(tp_world *world);
