// A hull is convex, so a face's edges are where the other faces' planes cut its own. A point's
// distance to such a line is its depth under that plane, over the sine of the angle between them.
// It is linear across a triangle, and holds whichever way the face was split into triangles.
#include "client/render/surfaces/edges.h"

#include "common/base/memory.h"
#include "common/geometry/triangle.h"

#define NO_EDGE 1e4f         // m
#define SAME_PLANE 0.999f    // the cosine between two normals
#define LEAST_HEIGHT 0.005f  // of a triangle, over its longest side; a sliver's plane is unsure

typedef struct {
    Vec3 normal;
    float offset;
} Plane;

/// As seen from one triangle.
typedef struct {
    float distances[3];  // from its corners
    float rank;          // the sum of the two least, which is 0 for a side of its own
} Line;

/// Each only once. Returns how many there are.
static size_t find_planes(const ShapeData *hull, Plane *planes) {
    size_t count = 0;
    for (uint32_t i = 0; i < hull->triangles.count; i++) {
        Triangle triangle = shape_triangle(hull, i);
        const Vec3 *corners = triangle.corners;
        float longest = 0;
        for (int k = 0; k < 3; k++)
            longest = float_max(vec3_distance(corners[k], corners[(k + 1) % 3]), longest);
        Vec3 normal = triangle_normal(corners);
        bool is_new = vec3_length(triangle_front(corners)) > LEAST_HEIGHT * longest * longest;
        for (size_t k = 0; k < count && is_new; k++)
            is_new = vec3_dot(planes[k].normal, normal) < SAME_PLANE;
        if (is_new) planes[count++] = (Plane){normal, vec3_dot(normal, corners[0])};
    }
    return count;
}

static Line line_of(Plane plane, const Vec3 corners[3], float cosine) {
    float per_depth = 1 / sqrtf(float_max(1 - cosine * cosine, 1e-4f)), sum = 0, most = 0;
    Line line;
    for (int k = 0; k < 3; k++) {
        line.distances[k] = per_depth * (plane.offset - vec3_dot(plane.normal, corners[k]));
        sum += fabsf(line.distances[k]);
        most = float_max(fabsf(line.distances[k]), most);
    }
    line.rank = sum - most;
    return line;
}

static void measure_triangle(Triangle triangle, const Plane *planes, size_t count, Texel *texels) {
    Line nearest[WORN_EDGES];
    for (int i = 0; i < WORN_EDGES; i++) nearest[i] = (Line){{NO_EDGE, NO_EDGE, NO_EDGE}, NO_EDGE};
    Vec3 normal = triangle_normal(triangle.corners);
    for (const Plane *plane = planes; plane < planes + count; plane++) {
        float cosine = vec3_dot(plane->normal, normal);
        if (cosine >= CREASE_COSINE) continue;
        Line line = line_of(*plane, triangle.corners, cosine);
        for (int i = WORN_EDGES - 1; i >= 0 && line.rank < nearest[i].rank; i--) {
            if (i + 1 < WORN_EDGES) nearest[i + 1] = nearest[i];
            nearest[i] = line;
        }
    }
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < WORN_EDGES; i++) texels[k].to_edges[i] = nearest[i].distances[k];
}

void edges_measure(const ShapeData *hull, Texel *texels) {
    Plane *planes = memory_allocate(hull->triangles.count, sizeof *planes);
    size_t count = find_planes(hull, planes);
    for (size_t i = 0; i < hull->triangles.count; i++)
        measure_triangle(shape_triangle(hull, (uint32_t)i), planes, count, &texels[3 * i]);
    free(planes);
}
