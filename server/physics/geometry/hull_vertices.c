#include "server/physics/geometry/hull_vertices.h"

#include <float.h>

// The tolerance is this share of the thickness, within limits in metres. The least covers points
// that were written with four decimals, and neither is more than the slop of a contact.
#define TOLERANCE_SHARE 1e-3
#define MIN_TOLERANCE 1e-4
#define MAX_TOLERANCE 5e-4

enum { MAX_DISTANCE_STEPS = 64 };

typedef struct {
    Double3 items[TP_MAX_HULL_VERTICES];
    int count;
} Cloud;

static double least(double a, double b) {
    return a < b ? a : b;
}

static double greatest(double a, double b) {
    return a > b ? a : b;
}

static void fill_cloud(Cloud *cloud, const Polyhedron *hull) {
    cloud->count = hull->vertex_count;
    for (int i = 0; i < cloud->count; i++) cloud->items[i] = double3_from_public(hull->vertices[i]);
}

static Double3 support(const Cloud *cloud, Double3 direction) {
    Double3 best = {0};
    double most = -DBL_MAX;
    for (int i = 0; i < cloud->count; i++) {
        double along = double3_dot(cloud->items[i], direction);
        if (along <= most) continue;
        most = along;
        best = cloud->items[i];
    }
    return best;
}

/// From the nearest point of the triangle, which may have no area, to `point`.
static Double3 way_from_triangle(const Double3 corner[3], Double3 point) {
    Double3 normal =
        double3_cross(double3_sub(corner[1], corner[0]), double3_sub(corner[2], corner[0]));
    Double3 best = double3_sub(point, corner[0]);
    bool is_over_face = true;
    for (int i = 0; i < 3; i++) {
        Double3 edge = double3_sub(corner[(i + 1) % 3], corner[i]),
                way = double3_sub(point, corner[i]);
        if (double3_dot(double3_cross(edge, way), normal) > 0) continue;
        is_over_face = false;
        double along = double3_dot(way, edge);
        if (along > 0)
            way = double3_sub(way, double3_scale(edge, least(along / double3_dot(edge, edge), 1)));
        if (double3_dot(way, way) < double3_dot(best, best)) best = way;
    }
    if (!is_over_face) return best;
    return double3_scale(normal, double3_dot(best, normal) / double3_dot(normal, normal));
}

/// The distance to the cloud's hull of a point that is not inside it, by GJK; or any that is at
/// most `enough`. It begins from `nearest`, three of the cloud's points, and updates them.
static double distance_to(const Cloud *cloud, Double3 point, Double3 nearest[3], double enough) {
    Double3 way = way_from_triangle(nearest, point);
    for (int step = 0; step < MAX_DISTANCE_STEPS && double3_length(way) > enough; step++) {
        Double3 next = support(cloud, way);
        int replaced = -1;
        for (int i = 0; i < 3; i++) {
            Double3 other = way_from_triangle(
                (Double3[3]){next, nearest[(i + 1) % 3], nearest[(i + 2) % 3]}, point);
            if (double3_dot(other, other) >= (1 - 1e-12) * double3_dot(way, way)) continue;
            way = other;
            replaced = i;
        }
        if (replaced < 0) break;
        nearest[replaced] = next;
    }
    return double3_length(way);
}

static bool stands_out(const Cloud *others, Double3 point, Double3 middle, double tolerance) {
    Double3 outwards = double3_sub(point, middle), next = support(others, outwards);
    if (double3_dot(outwards, double3_sub(point, next)) > tolerance * double3_length(outwards))
        return true;
    return distance_to(others, point, (Double3[3]){next, next, next}, tolerance) > tolerance;
}

/// Writes the vertices that stand out, and returns how many. The innermost are tried first, so that
/// a corner outlasts the points beside it.
static size_t keep_corners(const Cloud *vertices, double tolerance, tp_vec3 *kept) {
    Double3 middle = {0};
    for (int i = 0; i < vertices->count; i++) middle = double3_add(middle, vertices->items[i]);
    middle = double3_scale(middle, 1.0 / vertices->count);
    Cloud rest;
    double radius[TP_MAX_HULL_VERTICES];
    for (rest.count = 0; rest.count < vertices->count; rest.count++) {
        Double3 point = vertices->items[rest.count];
        double own = double3_length(double3_sub(point, middle));
        int place = rest.count;
        for (; place > 0 && radius[place - 1] < own; place--) {
            radius[place] = radius[place - 1];
            rest.items[place] = rest.items[place - 1];
        }
        radius[place] = own;
        rest.items[place] = point;
    }
    size_t count = 0;
    for (int i = rest.count - 1; i >= 0; i--) {
        Double3 point = rest.items[i];
        rest.items[i] = rest.items[--rest.count];
        if (!stands_out(&rest, point, middle, tolerance)) continue;
        rest.items[rest.count++] = point;
        kept[count++] = vec3_to_public(double3_round(point));
    }
    return count;
}

/// The least of its widths at right angles to a face.
static double thickness_of(const Polyhedron *hull, const Cloud *vertices) {
    double thickness = DBL_MAX;
    for (int i = 0; i < hull->triangle_count; i++) {
        const HullTriangle *triangle = &hull->triangles[i];
        Double3 inwards = double3_scale(double3_normalise(triangle->normal), -1);
        Double3 across =
            double3_sub(support(vertices, inwards), vertices->items[triangle->vertex[0]]);
        thickness = least(thickness, double3_dot(across, inwards));
    }
    return thickness;
}

/// m by which floats may have moved two of the points against each other.
static double rounding_of(const Cloud *cloud) {
    double most = 0;
    for (int i = 0; i < cloud->count; i++) most = greatest(most, double3_length(cloud->items[i]));
    return 2 * (double)FLT_EPSILON * most;
}

static int by_coordinates(const void *first, const void *second) {
    const tp_vec3 *a = first, *b = second;
    if (a->x != b->x) return a->x < b->x ? -1 : 1;
    if (a->y != b->y) return a->y < b->y ? -1 : 1;
    return (a->z > b->z) - (a->z < b->z);
}

/// Adding zero makes -0 into 0, so that points which tie have the same bits.
static bool wrap_in_order(const tp_vec3 *points, size_t count, Polyhedron *hull, Ids *outside) {
    tp_vec3 sorted[TP_MAX_HULL_VERTICES];
    for (size_t i = 0; i < count; i++)
        sorted[i] = (tp_vec3){points[i].x + 0.0f, points[i].y + 0.0f, points[i].z + 0.0f};
    qsort(sorted, count, sizeof *sorted, by_coordinates);
    return quickhull(sorted, count, hull, outside);
}

/// Drops vertices until the hull of the sorted points keeps them all. `count` is how many points
/// it was made from, or SIZE_MAX if they were not sorted.
static bool settle(HullSurface *surface, size_t count, Ids *outside) {
    Polyhedron *hull = &surface->polyhedron;
    for (;;) {
        Cloud vertices;
        fill_cloud(&vertices, hull);
        double thickness = thickness_of(hull, &vertices), rounding = rounding_of(&vertices);
        surface->tolerance =
            rounding + least(greatest(TOLERANCE_SHARE * thickness, MIN_TOLERANCE), MAX_TOLERANCE);
        if (thickness + surface->tolerance < (double)TP_MIN_SIZE) return false;
        tp_vec3 kept[TP_MAX_HULL_VERTICES];
        size_t kept_count = keep_corners(&vertices, surface->tolerance, kept);
        if (kept_count == count) return true;
        count = kept_count;
        if (!wrap_in_order(kept, count, hull, outside)) return false;
    }
}

/// Every point is in the hull of `first`, or is one of those `outside` it.
static double error_of(const Polyhedron *hull, const Cloud *first, const tp_vec3 *points,
                       const Ids *outside) {
    if (outside->count == 0 && first->count == hull->vertex_count) return 0;
    Cloud vertices;
    fill_cloud(&vertices, hull);
    Double3 start = double3_from_public(hull->vertices[0]), nearest[3] = {start, start, start};
    const double rounding = rounding_of(&vertices);
    double error = rounding;
    for (int i = 0; i < first->count; i++)
        error = greatest(error, distance_to(&vertices, first->items[i], nearest, error));
    for (size_t i = 0; i < outside->count; i++) {
        Double3 point = double3_from_public(points[outside->items[i]]);
        error = greatest(error, distance_to(&vertices, point, nearest, error));
    }
    return error > rounding ? error : 0;
}

bool hull_choose_vertices(const tp_vec3 *points, size_t count, HullSurface *surface) {
    Polyhedron *hull = &surface->polyhedron;
    Ids outside = {0};  // only a cloud that is not sorted can leave any
    bool sorts = count <= TP_MAX_HULL_VERTICES;
    if (!(sorts ? wrap_in_order : quickhull)(points, count, hull, &outside)) return false;
    Cloud first;
    fill_cloud(&first, hull);
    bool is_solid = settle(surface, sorts ? count : SIZE_MAX, &outside);
    if (is_solid) surface->error = error_of(hull, &first, points, &outside);
    array_free(&outside);
    return is_solid;
}
