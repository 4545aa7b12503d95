// The part of a convex core that faces another: a point, an edge, a polygon or a disc.
#pragma once

#include "server/physics/collision/general/convex.h"

/// In the axes of a contact, whose normal is z.
typedef struct {
    int count;  // of the outline's points; from 3 up it is a face
    int total;  // with other vertices that are nearly as far out
    Vec3 points[TP_MAX_HULL_VERTICES];
    Vec3 normal;  // of a face, outwards
    Vec3 centre;  // of a disc, whose outline is only a sample of its rim
    float disc_radius;
    float rounding;  // m: the radius of the surface along an edge
} Feature;

/// `side` is 1 for the feature that faces along z, and -1 for the other. Vertices within `reach`
/// metres of the outermost are added to it.
void feature_find(Feature *feature, const Convex *convex, const Axes *contact, float side,
                  float reach);
