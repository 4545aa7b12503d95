// Merges a hull's triangles into convex polygons.
#pragma once

#include "server/physics/geometry/quickhull.h"

typedef struct {
    Double3 normal;         // outwards, of unit length
    uint16_t first, count;  // its run of `corners`
} Polygon;

typedef struct {
    int count, corner_count;
    Polygon items[MAX_HULL_TRIANGLES];
    uint8_t corners[3 * MAX_HULL_TRIANGLES];  // anticlockwise as seen from outside
    uint16_t triangles[MAX_HULL_TRIANGLES];   // those of each polygon in turn
} Polygons;

/// Each polygon is strictly convex, and its corners' heights along its normal differ by at most
/// `tolerance`. Every vertex is a corner of each polygon that it touches.
void hull_merge_faces(const Polyhedron *hull, double tolerance, Polygons *polygons);
