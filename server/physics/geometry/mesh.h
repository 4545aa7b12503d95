// A mesh of triangles. It needs no welding and no adjacency, since inner edges are found from the
// triangles that a body touches.
#pragma once

#include "server/physics/geometry/bvh.h"
#include "server/physics/geometry/shape.h"

/// As it was given, in its own axes. Triangles with no area are not in the tree.
typedef struct {
    const tp_vec3 *vertices;
    const tp_triangle *triangles;
    Bvh bvh;
    size_t vertex_count, triangle_count;
} Mesh;

/// The vertices and the triangles follow it, in the same allocation.
typedef struct {
    tp_geometry geometry;
    Mesh mesh;
} MeshGeometry;

static inline const Mesh *shape_mesh(const Shape *shape) {
    return &((const MeshGeometry *)shape->geometry)->mesh;
}

/// Takes at least one triangle, and arrays that have been checked.
tp_geometry *mesh_create(const tp_vec3 *vertices, size_t vertex_count, const tp_triangle *triangles,
                         size_t triangle_count);
