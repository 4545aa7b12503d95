#include "importer/shape/surface_hull.h"

#include "server/scene/convert.h"

#define LEAST_WIDTH (1.01f * TP_MIN_SIZE)  // with room for rounding

/// Sweeps the points along each of the surface's axes on which it is too thin. Returns the
/// furthest that a side moved.
static float thicken(Points *points, const Triangles *surface, float width) {
    float growth = 0;
    Vec3 axes[3];
    surface_axes(surface, axes);
    for (size_t i = 0; i < 3; i++) {
        float lack =
            width - surface_reach(surface, axes[i]) - surface_reach(surface, vec3_negate(axes[i]));
        for (size_t j = lack > 0 ? points->count : 0; j-- > 0;) {
            Vec3 point = vec3_from_physics(points->items[j]);
            points->items[j] = vec3_to_physics(vec3_add_scaled(point, axes[i], -lack / 2));
            array_push(points, vec3_to_physics(vec3_add_scaled(point, axes[i], lack / 2)));
        }
        growth = float_max(growth, lack / 2);
    }
    return growth;
}

static bool create_hull(const Triangles *surface, float width, SurfaceHull *hull) {
    IndexedMesh mesh = surface_weld(surface);
    Points *points = &mesh.vertices;
    if (width > 0) hull->growth = thicken(points, surface, width);
    // What is left of so many points still has the same hull, near enough.
    size_t stride = points->count / TP_MAX_HULL_POINTS + 1, count = points->count / stride;
    for (size_t i = 0; i < count; i++) points->items[i] = points->items[i * stride];
    bool is_made = !tp_hull_create(points->items, count, &hull->shape).field;
    indexed_mesh_free(&mesh);
    return is_made;
}

/// A sliver's normal is unsure, so each plane is moved out to the furthest vertex.
static void find_planes(SurfaceHull *hull) {
    size_t vertex_count, count;
    const tp_vec3 *vertices = tp_shape_vertices(hull->shape, &vertex_count);
    const tp_triangle *triangles = tp_shape_triangles(hull->shape, &count);
    for (size_t i = 0; i < count; i++) {
        Plane plane = {triangle_normal(triangle_from(vertices, triangles[i])), -INFINITY};
        if (i > 0
            && vec3_distance(plane.normal, hull->planes.items[hull->planes.count - 1].normal)
                   < 1e-5f)
            continue;
        for (size_t j = 0; j < vertex_count; j++)
            plane.offset =
                float_max(plane.offset, vec3_dot(plane.normal, vec3_from_physics(vertices[j])));
        array_push(&hull->planes, plane);
    }
}

bool surface_hull_create(SurfaceHull *hull, const Triangles *surface) {
    *hull = (SurfaceHull){0};
    if (surface->count == 0) return false;
    // The surface's axes may miss the direction in which it is thinnest.
    if (!create_hull(surface, 0, hull) && !create_hull(surface, LEAST_WIDTH, hull)
        && !create_hull(surface, 3 * LEAST_WIDTH, hull))
        return false;
    tp_shape_details details = tp_shape_get_details(hull->shape);
    hull->bounds = (Bounds){vec3_from_physics(details.low), vec3_from_physics(details.high)};
    hull->volume = details.volume;
    find_planes(hull);
    return true;
}

void surface_hull_free(SurfaceHull *hull) {
    tp_shape_release(hull->shape);
    array_free(&hull->planes);
    *hull = (SurfaceHull){0};
}

bool surface_hull_contains(const SurfaceHull *hull, Vec3 point) {
    for (size_t i = 0; i < hull->planes.count; i++)
        if (plane_height(hull->planes.items[i], point) > 0) return false;
    return hull->planes.count > 0;
}

float surface_hull_exit_distance(const SurfaceHull *hull, Vec3 point, Vec3 direction) {
    float distance = INFINITY;
    for (size_t i = 0; i < hull->planes.count; i++) {
        Plane plane = hull->planes.items[i];
        float approach = vec3_dot(plane.normal, direction), gap = -plane_height(plane, point);
        // A ray that runs along a face must not leave by it, through rounding.
        if (approach > 0.01f && gap < distance * approach) distance = gap / approach;
    }
    return isfinite(distance) ? float_max(distance, 0) : 0;
}
