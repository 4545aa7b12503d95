// Chooses a hull's vertices from a cloud of points.
#pragma once

#include "server/physics/geometry/quickhull.h"

typedef struct {
    Polyhedron polyhedron;
    double tolerance;  // m: a bump or a bend this small is taken for the rounding of the points
    double error;      // m: the furthest that a point is left outside; 0 if only floats' rounding
} HullSurface;

/// Keeps at most TP_MAX_HULL_VERTICES points, each of which stands out from the rest by more than
/// the tolerance. All but the error depends only on which those are, so they give the same bits
/// again. Returns false for points that are thinner than TP_MIN_SIZE.
bool hull_choose_vertices(const tp_vec3 *points, size_t count, HullSurface *surface);
