// Picks the slots that go into an update.
#pragma once

#include "server/replication/belief.h"

/// Keeps the `wanted` candidates of highest priority, to within a sixteenth, in the order that they
/// had. It does not sort, and so takes time in proportion to their number. Returns the priority
/// that it took to be kept, or 0 if all were.
float candidates_keep_best(Candidates *candidates, size_t wanted);
