// The convex hull of points, as triangles, by exact predicates.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/geometry/double3.h"

enum { MAX_HULL_TRIANGLES = 2 * TP_MAX_HULL_VERTICES - 4 };

typedef struct {
    Double3 normal;         // outwards; its length is twice the area
    uint16_t neighbour[3];  // across the edge that begins at each vertex
    uint8_t vertex[3];      // anticlockwise as seen from outside
} HullTriangle;

/// Closed and convex. Triangles may be coplanar, and a vertex may lie within a face or an edge.
typedef struct {
    int vertex_count, triangle_count;
    tp_vec3 vertices[TP_MAX_HULL_VERTICES];  // in the order in which they were given
    HullTriangle triangles[MAX_HULL_TRIANGLES];
} Polyhedron;

/// Takes the furthest point first, until none is outside or there are TP_MAX_HULL_VERTICES, and
/// appends to `outside` the indices of those that are left, with neighbours together. Coordinates
/// must be within TP_MAX_STATIC_SIZE. Returns false if the points are within microns of one plane.
bool quickhull(const tp_vec3 *points, size_t count, Polyhedron *hull, Ids *outside);
