#include "importer/shape/primitive.h"

#include "server/scene/convert.h"

// How much of the true shape the hull must fill. These let in a box with slight bevels, a cylinder
// of 16 sides, and a sphere of 24 by 12.
#define BOX_FILL 0.995f
#define CYLINDER_FILL 0.97f
#define SPHERE_FILL 0.95f

#define ROUNDNESS 0.004f  // of the radius, by which a vertex may be off the true surface

/// Its centre and its widths along the axes.
static Vec3 measure_along(const Triangles *surface, const Vec3 axes[3], Vec3 *size) {
    Vec3 centre = {0};
    float widths[3];
    for (size_t i = 0; i < 3; i++) {
        float high = surface_reach(surface, axes[i]);
        float low = -surface_reach(surface, vec3_negate(axes[i]));
        centre = vec3_add_scaled(centre, axes[i], (low + high) / 2);
        widths[i] = float_max(high - low, TP_MIN_SIZE);
    }
    *size = vec3(widths[0], widths[1], widths[2]);
    return centre;
}

/// Of `axes` and their opposites, the nearest to `wanted`. It is taken out of them.
static Vec3 take_nearest(Vec3 axes[3], Vec3 wanted) {
    size_t best = 0;
    for (size_t i = 1; i < 3; i++)
        if (vec3_length(axes[best]) == 0
            || fabsf(vec3_dot(axes[i], wanted)) > fabsf(vec3_dot(axes[best], wanted)))
            best = i;
    Vec3 axis = vec3_dot(axes[best], wanted) < 0 ? vec3_negate(axes[best]) : axes[best];
    axes[best] = vec3(0, 0, 0);
    return vec3_distance(axis, wanted) < 1e-5f ? wanted : axis;
}

static Vec3 largest_normal_across(const Triangles *faces, Vec3 axis) {
    Vec3 best = {0};
    for (size_t i = 0; i < faces->count; i++) {
        Vec3 area = triangle_vector_area(faces->items[i]), across = vec3_cross(area, axis);
        if (vec3_length(across) > 0.999f * vec3_length(area)
            && vec3_length(across) > vec3_length(best))
            best = across;
    }
    return vec3_normalise_or(best, best);
}

static bool is_box(const Triangles *faces, const Triangles *surface, float volume, tp_shape *shape,
                   Pose *pose) {
    Vec3 found[3], axes[3], size;
    surface_axes(faces, found);
    found[1] = largest_normal_across(faces, found[0]);
    if (vec3_length(found[1]) == 0) return false;
    found[2] = vec3_cross(found[0], found[1]);
    axes[1] = take_nearest(found, vec3(0, 1, 0));
    axes[0] = take_nearest(found, vec3(1, 0, 0));
    axes[2] = vec3_cross(axes[0], axes[1]);
    measure_along(faces, axes, &size);
    if (volume < BOX_FILL * size.x * size.y * size.z) return false;
    *pose = (Pose){measure_along(surface, axes, &size), rotation_to(axes)};
    *shape = tp_box(size.x, size.y, size.z);
    return true;
}

/// The radius of a round shape, if all the corners are on it; or else 0. For a cylinder they must
/// be on its rims or its side, and for a sphere `axis` is zero.
static float common_radius(const Triangles *faces, Vec3 centre, Vec3 axis) {
    float least = INFINITY, most = 0;
    for (size_t i = 0; i < 3 * faces->count; i++) {
        Vec3 out = vec3_sub(faces->items[i / 3].corners[i % 3], centre);
        float radius = vec3_length(vec3_add_scaled(out, axis, -vec3_dot(out, axis)));
        least = float_min(least, radius);
        most = float_max(most, radius);
    }
    return most - least <= 2 * ROUNDNESS * most ? float_max((least + most) / 2, TP_MIN_SIZE / 2)
                                                : 0;
}

static bool is_cylinder(const Triangles *faces, const Triangles *surface, const SurfaceHull *hull,
                        tp_shape *shape, Pose *pose) {
    Vec3 centre = vec3_from_physics(tp_shape_get_details(hull->shape).centre);
    for (size_t i = 0; i < hull->planes.count; i++) {
        Plane end = hull->planes.items[i];
        float radius = common_radius(faces, centre, end.normal);
        float volume = PI * radius * radius * -2 * plane_height(end, centre);
        if (radius == 0 || hull->volume < CYLINDER_FILL * volume) continue;
        Vec3 axis = end.normal.y < 0 ? vec3_negate(end.normal) : end.normal;
        float length = surface_reach(surface, axis) + surface_reach(surface, vec3_negate(axis));
        *shape = tp_cylinder(radius, float_max(length, TP_MIN_SIZE));
        *pose = (Pose){centre, quat_normalise((Quat){axis.z, 0, -axis.x, 1 + axis.y})};
        return true;
    }
    return false;
}

static bool is_sphere(const Triangles *faces, const SurfaceHull *hull, tp_shape *shape,
                      Pose *pose) {
    Vec3 centre = vec3_from_physics(tp_shape_get_details(hull->shape).centre);
    float radius = common_radius(faces, centre, vec3(0, 0, 0));
    if (radius == 0 || hull->volume < SPHERE_FILL * 4 / 3 * PI * radius * radius * radius)
        return false;
    *shape = tp_sphere(radius);
    *pose = (Pose){centre, quat_identity()};
    return true;
}

bool primitive_recognise(const Triangles *surface, const SurfaceHull *hull, tp_shape *shape,
                         Pose *pose) {
    size_t count;
    const tp_vec3 *vertices = tp_shape_vertices(hull->shape, &count);
    const tp_triangle *triangles = tp_shape_triangles(hull->shape, &count);
    Triangles faces = {0};
    for (size_t i = 0; i < count; i++) array_push(&faces, triangle_from(vertices, triangles[i]));
    bool is_known = is_box(&faces, surface, hull->volume, shape, pose)
                    || is_sphere(&faces, hull, shape, pose)
                    || is_cylinder(&faces, surface, hull, shape, pose);
    array_free(&faces);
    return is_known;
}
