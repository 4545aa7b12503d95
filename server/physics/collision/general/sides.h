// On which side of a triangle a body belongs, once the two overlap.
//
// A mesh has no inside, so that is the side of the surface that the body's centre is on. The
// triangle's own plane does not tell: past a ridge, it runs above the centre of a plate that lies
// on top. So a triangle that the surface hides from the centre faces as that surface does.
#pragma once

#include "server/physics/collision/general/flight.h"
#include "server/physics/collision/general/separation.h"

/// The share of a body's inner radius from which a mesh has cut into it. No sweep lets it so deep.
#define CUT_DEPTH (1.5f * CONTINUOUS_DEPTH)

typedef struct {
    Vec3 face;       // the triangle's normal on that side
    bool is_hidden;  // by a surface that lies roughly the same way
} Side;

Side side_of_triangle(const Flight *flight, const Child children[2], const Separation *separation);

static inline bool side_is_cut(const Child children[2], float distance) {
    return children[0].convex.kind == MESH_SHAPE
           && distance < -CUT_DEPTH * children[1].inner_radius;
}
