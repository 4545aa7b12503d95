#include "server/physics/geometry/hull.h"

#include "common/base/memory.h"
#include "server/physics/geometry/hash.h"
#include "server/physics/geometry/hull_faces.h"
#include "server/physics/geometry/hull_vertices.h"
#include "server/physics/geometry/inertia.h"

/// Where each array begins in the allocation, in bytes. What collision reads comes first.
typedef struct {
    size_t blocks, faces, first_adjacent, adjacent, corners, vertices, triangles, end;
} Layout;

static size_t round_up(size_t bytes, size_t alignment) {
    return chunks_for(bytes, alignment) * alignment;
}

static Layout layout_for(const Polyhedron *hull, const Polygons *polygons) {
    size_t vertices = (size_t)hull->vertex_count, corners = (size_t)polygons->corner_count;
    Layout at = {.blocks = round_up(sizeof(HullGeometry), alignof(VertexBlock))};
    at.faces = at.blocks + chunks_for(vertices, 4) * sizeof(VertexBlock);
    at.first_adjacent = at.faces + (size_t)polygons->count * sizeof(HullFace);
    at.adjacent = at.first_adjacent + (vertices + 1) * sizeof(uint16_t);
    at.corners = at.adjacent + corners * sizeof(uint16_t);
    at.vertices = round_up(at.corners + corners, alignof(tp_vec3));
    at.triangles = at.vertices + vertices * sizeof(tp_vec3);
    at.end = at.triangles + (size_t)hull->triangle_count * sizeof(tp_triangle);
    return at;
}

static void *part_at(HullGeometry *whole, size_t offset) {
    return (char *)whole + offset;
}

/// Sums the tetrahedra from the middle of its bounds to each triangle.
static void set_mass(tp_geometry *geometry, const Polyhedron *hull) {
    geometry->low = geometry->high = vec3_from_public(hull->vertices[0]);
    for (int i = 1; i < hull->vertex_count; i++) {
        geometry->low = vec3_min(geometry->low, vec3_from_public(hull->vertices[i]));
        geometry->high = vec3_max(geometry->high, vec3_from_public(hull->vertices[i]));
    }
    Double3 origin =
        double3_scale(double3_add(double3_from(geometry->low), double3_from(geometry->high)), 0.5);
    Moments moments = {0};
    for (int i = 0; i < hull->triangle_count; i++) {
        Double3 corner[3], sum = {0};
        for (int k = 0; k < 3; k++) {
            tp_vec3 vertex = hull->vertices[hull->triangles[i].vertex[k]];
            corner[k] = double3_sub(double3_from_public(vertex), origin);
            sum = double3_add(sum, corner[k]);
        }
        double volume = double3_dot(corner[0], double3_cross(corner[1], corner[2])) / 6;
        moments_add_mass(&moments, double3_scale(sum, 0.25), volume);
        moments_add_square(&moments, sum, volume / 20);
        for (int k = 0; k < 3; k++) moments_add_square(&moments, corner[k], volume / 20);
    }
    geometry->volume = (float)moments.sum[MOMENT_MASS];
    shape_set_inertia(&geometry->shape, &moments, origin);
}

static Vec3 to_principal_axes(const Shape *shape, Double3 v) {
    return double3_round(double3_rotate(quat_conjugate(shape->axes), v));
}

static Double3 from_centre(const Shape *shape, tp_vec3 point) {
    return double3_sub(double3_from_public(point), double3_from(shape->centre));
}

/// Also sets the shape's sizes.
static void write_blocks(Shape *shape, const Polyhedron *hull, VertexBlock *blocks) {
    // Given a loop that ends on either of two conditions, clang 14 writes past the last block.
    const int padded_count = (int)round_up((size_t)hull->vertex_count, 4);
    for (int i = 0; i < padded_count; i++) {
        tp_vec3 given = hull->vertices[i < hull->vertex_count ? i : hull->vertex_count - 1];
        Vec3 vertex = to_principal_axes(shape, from_centre(shape, given));
        blocks[i / 4].x[i % 4] = vertex.x;
        blocks[i / 4].y[i % 4] = vertex.y;
        blocks[i / 4].z[i % 4] = vertex.z;
        shape->half = vec3_max(shape->half, vec3_abs(vertex));
        shape->outer_radius = float_max(shape->outer_radius, vec3_length(vertex));
    }
    shape->inner_radius = shape->outer_radius;
    for (int i = 0; i < hull->triangle_count; i++) {
        const HullTriangle *triangle = &hull->triangles[i];
        double depth = double3_dot(double3_normalise(triangle->normal),
                                   from_centre(shape, hull->vertices[triangle->vertex[0]]));
        shape->inner_radius = float_min(shape->inner_radius, (float)depth);
    }
}

/// A counting sort of the corners by their vertex. `first` begins as zeroes.
static void write_adjacency(const Polygons *polygons, int vertex_count, uint16_t *first,
                            uint16_t *adjacent) {
    for (int i = 0; i < polygons->corner_count; i++) first[polygons->corners[i]]++;
    for (int i = 0; i < vertex_count; i++) first[i + 1] += first[i];
    for (int face = polygons->count - 1; face >= 0; face--) {
        const Polygon *polygon = &polygons->items[face];
        for (int i = polygon->first; i < polygon->first + polygon->count; i++)
            adjacent[--first[polygons->corners[i]]] = (uint16_t)face;
    }
}

static tp_geometry *lay_out(const Polyhedron *hull, const Polygons *polygons) {
    Layout at = layout_for(hull, polygons);
    HullGeometry *whole = geometry_allocate(HULL_SHAPE, at.end);
    Shape *shape = &whole->geometry.shape;
    set_mass(&whole->geometry, hull);
    write_blocks(shape, hull, part_at(whole, at.blocks));
    write_adjacency(polygons, hull->vertex_count, part_at(whole, at.first_adjacent),
                    part_at(whole, at.adjacent));
    HullFace *faces = part_at(whole, at.faces);
    for (int i = 0; i < polygons->count; i++) {
        const Polygon *polygon = &polygons->items[i];
        faces[i] =
            (HullFace){to_principal_axes(shape, polygon->normal), polygon->first, polygon->count};
    }
    tp_triangle *triangles = part_at(whole, at.triangles);
    for (int i = 0; i < hull->triangle_count; i++)
        for (int k = 0; k < 3; k++)
            triangles[i].vertex[k] = hull->triangles[polygons->triangles[i]].vertex[k];

    size_t vertex_bytes = (size_t)hull->vertex_count * sizeof(tp_vec3);
    whole->geometry.hash = hash_words(0, hull->vertices, vertex_bytes);
    whole->vertices = memcpy(part_at(whole, at.vertices), hull->vertices, vertex_bytes);
    whole->triangles = triangles;
    whole->hull = (Hull){
        .vertex_count = hull->vertex_count,
        .face_count = polygons->count,
        .blocks = part_at(whole, at.blocks),
        .faces = faces,
        .corners =
            memcpy(part_at(whole, at.corners), polygons->corners, (size_t)polygons->corner_count),
        .first_adjacent = part_at(whole, at.first_adjacent),
        .adjacent = part_at(whole, at.adjacent),
    };
    return &whole->geometry;
}

tp_geometry *hull_create(const tp_vec3 *points, size_t count) {
    struct {
        HullSurface surface;
        Polygons polygons;
    } *scratch = memory_resize(NULL, 1, sizeof *scratch);
    HullSurface *surface = &scratch->surface;
    tp_geometry *geometry = NULL;
    if (hull_choose_vertices(points, count, surface)) {
        hull_merge_faces(&surface->polyhedron, surface->tolerance, &scratch->polygons);
        geometry = lay_out(&surface->polyhedron, &scratch->polygons);
        geometry->error = (float)surface->error;
    }
    free(scratch);
    return geometry;
}
