// Where two convex shapes face each other: each one's feature is clipped to the other's, as both
// are seen along the normal.
#pragma once

#include "server/physics/collision/general/patch.h"

/// Whether the two, whose gap is `least`, can touch only at their nearest point: a hull's corner,
/// or where two hulls' edges cross.
bool clip_is_needless(const PointPatch *patch, const Convex *a, const Convex *b, float least);

/// Adds those places to the patch, with a gap of at least `least`. Returns false, and adds none,
/// for faces that overlap by no more than the slop, as when a block slides up to a flush neighbour
/// of the one that it is on.
bool clip_shapes(PointPatch *patch, const Convex *a, const Convex *b, float least);
