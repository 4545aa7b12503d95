// An island sleeps, and wakes, as a whole.
#pragma once

#include "server/physics/islands.h"

/// Wakes the body's island at once. Does nothing for one that is awake or static.
void sleep_wake(tp_world *world, BodyId id);

/// Whether all of an island's bodies have been still for long enough.
bool sleep_is_due(const tp_world *world, const Island *island);

/// Puts the drowsy islands to sleep.
void sleep_drowsy_islands(tp_world *world);
