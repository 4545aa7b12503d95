#include "server/physics/geometry/hull_faces.h"

#include <string.h>

#define MIN_COSINE 0.7  // between a polygon and a triangle that joins it, however narrow that is

/// A polygon as it grows.
typedef struct {
    Double3 normal;  // the sum of its triangles'
    int count;
    uint8_t corners[TP_MAX_HULL_VERTICES];
    uint16_t beyond[TP_MAX_HULL_VERTICES];  // the triangle across the edge from each corner
} Outline;

static Double3 way_between(const Polyhedron *hull, int from, int to) {
    return double3_sub(double3_from_public(hull->vertices[to]),
                       double3_from_public(hull->vertices[from]));
}

/// Whether the outline is still flat and convex with `apex` after its corner `edge`.
static bool may_take(const Polyhedron *hull, const Outline *outline, int edge, int apex,
                     Double3 normal, double tolerance) {
    double low = 0, high = 0;
    for (int i = 0; i < outline->count; i++) {
        double height = double3_dot(normal, way_between(hull, apex, outline->corners[i]));
        low = height < low ? height : low;
        high = height > high ? height : high;
        if (high - low > tolerance || outline->corners[i] == apex) return false;
    }
    int before = outline->corners[edge], corner = apex;
    for (int i = 1; i <= outline->count + 1; i++) {
        int after = i > outline->count ? apex : outline->corners[(edge + i) % outline->count];
        Double3 turn =
            double3_cross(way_between(hull, before, corner), way_between(hull, corner, after));
        if (double3_dot(turn, normal) <= 0) return false;
        before = corner;
        corner = after;
    }
    return true;
}

/// Takes in the triangle beyond an edge, if that fits.
static bool grow(const Polyhedron *hull, Outline *outline, int edge, double tolerance) {
    const HullTriangle *triangle = &hull->triangles[outline->beyond[edge]];
    if (double3_dot(outline->normal, triangle->normal)
        < MIN_COSINE * double3_length(outline->normal) * double3_length(triangle->normal))
        return false;
    int start = 0;
    while (triangle->vertex[start] != outline->corners[edge]) start++;
    int apex = (start + 1) % 3;
    Double3 normal = double3_add(outline->normal, triangle->normal);
    if (!may_take(hull, outline, edge, triangle->vertex[apex], double3_normalise(normal),
                  tolerance))
        return false;
    for (int i = outline->count++; i > edge + 1; i--) {
        outline->corners[i] = outline->corners[i - 1];
        outline->beyond[i] = outline->beyond[i - 1];
    }
    outline->normal = normal;
    outline->corners[edge + 1] = triangle->vertex[apex];
    outline->beyond[edge] = triangle->neighbour[start];
    outline->beyond[edge + 1] = triangle->neighbour[apex];
    return true;
}

static int largest_left(const Polyhedron *hull, const bool *is_taken) {
    int best = 0;
    double most = 0;
    for (int i = 0; i < hull->triangle_count; i++) {
        double square = double3_dot(hull->triangles[i].normal, hull->triangles[i].normal);
        if (is_taken[i] || square <= most) continue;
        most = square;
        best = i;
    }
    return best;
}

/// Each polygon grows from the largest triangle that is left, whose normal is the surest.
void hull_merge_faces(const Polyhedron *hull, double tolerance, Polygons *polygons) {
    bool is_taken[MAX_HULL_TRIANGLES] = {0};
    Outline outline;
    polygons->count = polygons->corner_count = 0;
    for (int taken = 0; taken < hull->triangle_count;) {
        int seed = largest_left(hull, is_taken);
        is_taken[seed] = true;
        polygons->triangles[taken++] = (uint16_t)seed;
        outline.normal = hull->triangles[seed].normal;
        outline.count = 3;
        memcpy(outline.corners, hull->triangles[seed].vertex, 3 * sizeof *outline.corners);
        memcpy(outline.beyond, hull->triangles[seed].neighbour, 3 * sizeof *outline.beyond);
        for (int edge = 0, refusals = 0; refusals < outline.count;) {
            uint16_t next = outline.beyond[edge];
            if (!is_taken[next] && grow(hull, &outline, edge, tolerance)) {
                is_taken[next] = true;
                polygons->triangles[taken++] = next;
                refusals = 0;
            } else {
                edge = (edge + 1) % outline.count;
                refusals++;
            }
        }
        polygons->items[polygons->count++] =
            (Polygon){double3_normalise(outline.normal), (uint16_t)polygons->corner_count,
                      (uint16_t)outline.count};
        memcpy(&polygons->corners[polygons->corner_count], outline.corners, (size_t)outline.count);
        polygons->corner_count += outline.count;
    }
}
