#include "server/physics/geometry/mesh.h"

#include <stdlib.h>

#include "server/physics/geometry/double3.h"
#include "server/physics/geometry/hash.h"

#define LEAST_AREA 1e-12  // m^2: floats can hardly give a smaller triangle a normal

static Vec3 corner_of(const Mesh *mesh, size_t triangle, int corner) {
    return vec3_from_public(mesh->vertices[mesh->triangles[triangle].vertex[corner]]);
}

static bool bound_triangle(const void *mesh, uint32_t item, BvhBox *box) {
    Vec3 a = corner_of(mesh, item, 0), b = corner_of(mesh, item, 1), c = corner_of(mesh, item, 2);
    *box = (BvhBox){vec3_min(a, vec3_min(b, c)), vec3_max(a, vec3_max(b, c))};
    Double3 normal = double3_cross(double3_sub(double3_from(b), double3_from(a)),
                                   double3_sub(double3_from(c), double3_from(a)));
    return double3_dot(normal, normal) > 4 * LEAST_AREA * LEAST_AREA;
}

/// Vertices that no triangle uses do not count.
static void set_sizes(tp_geometry *geometry, const Mesh *mesh) {
    Vec3 low = corner_of(mesh, 0, 0), high = low;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        for (int k = 0; k < 3; k++) {
            low = vec3_min(low, corner_of(mesh, i, k));
            high = vec3_max(high, corner_of(mesh, i, k));
        }
    }
    geometry->low = low;
    geometry->high = high;
    Shape *shape = &geometry->shape;
    shape->centre = vec3_scale(vec3_add(low, high), 0.5f);
    shape->half = vec3_max(vec3_sub(high, shape->centre), vec3_sub(shape->centre, low));
    shape->inner_radius = TP_WORLD_EXTENT;
    float square = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        for (int k = 0; k < 3; k++) {
            Vec3 arm = vec3_sub(corner_of(mesh, i, k), shape->centre);
            square = float_max(square, vec3_dot(arm, arm));
        }
    }
    shape->outer_radius = sqrtf(square);
}

static void free_tree(tp_geometry *geometry) {
    free(((MeshGeometry *)geometry)->mesh.bvh.nodes);
}

tp_geometry *mesh_create(const tp_vec3 *vertices, size_t vertex_count, const tp_triangle *triangles,
                         size_t triangle_count) {
    size_t vertex_bytes = vertex_count * sizeof *vertices,
           triangle_bytes = triangle_count * sizeof *triangles;
    MeshGeometry *whole =
        geometry_allocate(MESH_SHAPE, sizeof *whole + vertex_bytes + triangle_bytes);
    char *arrays = (char *)(whole + 1);
    Mesh *mesh = &whole->mesh;
    *mesh = (Mesh){.vertices = memcpy(arrays, vertices, vertex_bytes),
                   .triangles = memcpy(arrays + vertex_bytes, triangles, triangle_bytes),
                   .vertex_count = vertex_count,
                   .triangle_count = triangle_count};
    mesh->bvh = bvh_build(triangle_count, bound_triangle, mesh);
    set_sizes(&whole->geometry, mesh);
    whole->geometry.hash = hash_words(vertex_count, arrays, vertex_bytes + triangle_bytes);
    whole->geometry.free_contents = free_tree;
    return &whole->geometry;
}
