// Making shapes, checking them and reading them back.

#include "server/physics/api/shapes.h"

#include "server/physics/api/rules.h"
#include "server/physics/geometry/compound.h"
#include "server/physics/geometry/extent.h"
#include "server/physics/geometry/hull.h"
#include "server/physics/geometry/mesh.h"

tp_shape tp_box(float x, float y, float z) {
    return (tp_shape){.kind = TP_BOX, .size = {x, y, z}};
}

tp_shape tp_sphere(float radius) {
    return (tp_shape){.kind = TP_SPHERE, .radius = radius};
}

tp_shape tp_capsule(float radius, float length) {
    return (tp_shape){.kind = TP_CAPSULE, .radius = radius, .length = length};
}

tp_shape tp_cylinder(float radius, float length) {
    return (tp_shape){.kind = TP_CYLINDER, .radius = radius, .length = length};
}

tp_part tp_part_default(tp_shape shape) {
    return (tp_part){.shape = shape,
                     .orientation = {0, 0, 0, 1},
                     .density = 1,
                     .friction = -1,
                     .restitution = -1};
}

static tp_problem check_primitive(tp_shape shape, float most) {
    const bool box = shape.kind == TP_BOX, capsule = shape.kind == TP_CAPSULE,
               cylinder = shape.kind == TP_CYLINDER;
    const Rule rules[] = {
        {box || capsule || cylinder || shape.kind == TP_SPHERE,
         {"shape", "must be a box, a sphere, a capsule or a cylinder, or have been created as a "
                   "hull, a compound or a mesh"}},
        {!box || all_within(shape.size, TP_MIN_SIZE, most),
         {"size", "must have edges from 0.01 to 200 m, or to 4000 m if static"}},
        {box || within(2 * shape.radius, TP_MIN_SIZE, most),
         {"radius", "must be from 0.005 to 100 m, or to 2000 m if static"}},
        {!capsule || within(shape.length, 0, most),
         {"length", "must be from 0 to 200 m, or to 4000 m if static"}},
        {!cylinder || within(shape.length, TP_MIN_SIZE, most),
         {"length", "must be from 0.01 to 200 m, or to 4000 m if static"}},
    };
    return first_broken(rules, sizeof rules / sizeof *rules);
}

static tp_problem check_geometry(tp_shape shape, bool is_static, bool is_kinematic) {
    static const char *const fields[] = {
        [TP_HULL] = "points", [TP_COMPOUND] = "parts", [TP_MESH] = "vertices"};
    const tp_geometry *geometry = shape.geometry;
    const float most = is_static ? TP_MAX_STATIC_SIZE : TP_MAX_SIZE;
    Vec3 size = vec3_sub(geometry->high, geometry->low),
         centre = vec3_add(geometry->shape.centre, vec3_from_public(shape.offset));
    const Rule rules[] = {
        {shape_to_def(&geometry->shape).kind == shape.kind,
         {"shape", "must be of the kind that its geometry was created as"}},
        {shape.kind != TP_MESH || is_static || is_kinematic,
         {"shape", "may be a mesh only in a body that is static or kinematic"}},
        {is_static || all_within(vec3_to_public(size), 0, most),
         {fields[shape.kind], "must span at most 200 m along each axis, unless static"}},
        {all_within(vec3_to_public(centre), -most, most),
         {fields[shape.kind], "must have their centre within 200 m of the body's origin along "
                              "each axis, or 4000 m if static"}},
    };
    return first_broken(rules, sizeof rules / sizeof *rules);
}

tp_problem check_shape(tp_shape shape, bool is_static, bool is_kinematic) {
    const float most = is_static ? TP_MAX_STATIC_SIZE : TP_MAX_SIZE;
    const tp_problem sizes = geometry_of(shape) ? (tp_problem){0} : check_primitive(shape, most);
    if (sizes.field) return sizes;
    if (!all_within(shape.offset, -most, most))
        return (tp_problem){"offset", "must be within 200 m along each axis, or 4000 m if static"};
    return geometry_of(shape) ? check_geometry(shape, is_static, is_kinematic) : sizes;
}

tp_vec3 centre_of_shape(tp_shape shape, bool is_static) {
    if (!geometry_of(shape)) return shape.offset;
    if (shape.kind == TP_MESH && !is_static) return (tp_vec3){0};
    return vec3_to_public(shape_from_def(shape).centre);
}

static bool are_in_range(const tp_vec3 *points, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!all_within(points[i], -TP_MAX_STATIC_SIZE, TP_MAX_STATIC_SIZE)) return false;
    return true;
}

static const char IN_RANGE[] = "must be within 4000 m of the body's origin along each axis";

tp_problem tp_hull_create(const tp_vec3 *points, size_t count, tp_shape *hull) {
    if (count < 4 || count > TP_MAX_HULL_POINTS)
        return (tp_problem){"points", "must number from 4 to 1000000"};
    if (!are_in_range(points, count)) return (tp_problem){"points", IN_RANGE};
    tp_geometry *geometry = hull_create(points, count);
    if (!geometry)
        return (tp_problem){"points", "must enclose a solid that is at least 0.01 m thick"};
    *hull = (tp_shape){.kind = TP_HULL, .geometry = geometry};
    return (tp_problem){0};
}

tp_problem tp_part_check(const tp_part *part) {
    const tp_problem shape = check_shape(part->shape, true, false);
    const Rule rules[] = {
        {part->shape.kind != TP_COMPOUND && part->shape.kind != TP_MESH,
         {"shape", "must be convex in a part: a box, a sphere, a capsule, a cylinder or a hull"}},
        {!shape.field, shape},
        {are_in_range(&part->position, 1), {"position", IN_RANGE}},
        {is_rotation(part->orientation),
         {"orientation", "must be a quaternion [x, y, z, w] of length 1"}},
        {within(part->density, 1e-12f, 1e15f), {"density", "must be from 1e-12 to 1e15"}},
        {isfinite(part->friction) && part->friction <= TP_MAX_FRICTION,
         {"friction", "must be from 0 to 10, or negative for the body's"}},
        {isfinite(part->restitution) && part->restitution <= 1,
         {"restitution", "must be from 0 to 1, or negative for the body's"}},
    };
    tp_problem problem = first_broken(rules, sizeof rules / sizeof *rules);
    if (problem.field) return problem;
    Vec3 arm = quat_rotate(quat_normalise(quat_from_public(part->orientation)),
                           vec3_from_public(centre_of_shape(part->shape, true)));
    tp_vec3 centre = vec3_to_public(vec3_add(vec3_from_public(part->position), arm));
    return are_in_range(&centre, 1) ? problem : (tp_problem){"position", IN_RANGE};
}

tp_problem tp_compound_create(const tp_part *parts, size_t count, tp_shape *compound) {
    if (count < 1 || count > TP_MAX_PARTS)
        return (tp_problem){"parts", "must number from 1 to 100000"};
    for (size_t i = 0; i < count; i++)
        if (tp_part_check(&parts[i]).field)
            return (tp_problem){"parts",
                                "must each be convex and in range, as tp_part_check has it"};
    *compound = (tp_shape){.kind = TP_COMPOUND, .geometry = compound_create(parts, count)};
    return (tp_problem){0};
}

tp_problem tp_mesh_create(const tp_vec3 *vertices, size_t vertex_count,
                          const tp_triangle *triangles, size_t triangle_count, tp_shape *mesh) {
    if (vertex_count < 3 || vertex_count > 3 * (size_t)TP_MAX_TRIANGLES)
        return (tp_problem){"vertices", "must number from 3 to 12000000"};
    if (triangle_count < 1 || triangle_count > TP_MAX_TRIANGLES)
        return (tp_problem){"triangles", "must number from 1 to 4000000"};
    if (!are_in_range(vertices, vertex_count)) return (tp_problem){"vertices", IN_RANGE};
    for (size_t i = 0; i < triangle_count; i++)
        for (int k = 0; k < 3; k++)
            if (triangles[i].vertex[k] >= vertex_count)
                return (tp_problem){"triangles", "must hold indices of vertices, counted from 0"};
    *mesh = (tp_shape){.kind = TP_MESH,
                       .geometry = mesh_create(vertices, vertex_count, triangles, triangle_count)};
    return (tp_problem){0};
}

tp_shape tp_shape_retain(tp_shape shape) {
    geometry_retain(geometry_of(shape));
    return shape;
}

void tp_shape_release(tp_shape shape) {
    geometry_release(geometry_of(shape));
}

/// NULL unless the shape has a geometry of that kind.
static const void *geometry_as(tp_shape shape, ShapeType kind) {
    const tp_geometry *geometry = geometry_of(shape);
    return geometry && geometry->shape.kind == kind ? geometry : NULL;
}

/// Of a hull or a mesh, without a tree.
static Mesh surface_of(tp_shape shape) {
    const MeshGeometry *mesh = geometry_as(shape, MESH_SHAPE);
    const HullGeometry *hull = geometry_as(shape, HULL_SHAPE);
    if (!hull) return mesh ? mesh->mesh : (Mesh){0};
    size_t count = (size_t)hull->hull.vertex_count;
    return (Mesh){hull->vertices, hull->triangles, {0}, count, 2 * count - 4};
}

const tp_vec3 *tp_shape_vertices(tp_shape shape, size_t *count) {
    Mesh surface = surface_of(shape);
    *count = surface.vertex_count;
    return surface.vertices;
}

const tp_triangle *tp_shape_triangles(tp_shape shape, size_t *count) {
    Mesh surface = surface_of(shape);
    *count = surface.triangle_count;
    return surface.triangles;
}

const tp_part *tp_shape_parts(tp_shape shape, size_t *count) {
    const CompoundGeometry *solid = geometry_as(shape, COMPOUND_SHAPE);
    *count = solid ? solid->compound.part_count : 0;
    return solid ? solid->defs : NULL;
}

bool tp_shape_has_part(tp_shape shape, uint32_t id) {
    const CompoundGeometry *solid = geometry_as(shape, COMPOUND_SHAPE);
    return solid && id < solid->compound.part_count && compound_has_part(&solid->compound, id);
}

static tp_mat3 tensor_of(const Shape *shape) {
    static const Vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Vec3 rows[3];
    for (int i = 0; i < 3; i++) rows[i] = quat_unrotate(shape->axes, axes[i]);
    tp_mat3 tensor;
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            tensor.m[i][k] = vec3_dot(vec3_mul(rows[i], rows[k]), shape->unit_inertia);
    return tensor;
}

tp_shape_details tp_shape_get_details(tp_shape shape) {
    if (check_shape(shape, true, false).field) return (tp_shape_details){0};
    const Shape solid = shape_from_def(shape);
    const tp_geometry *geometry = solid.geometry;
    BvhBox box = geometry ? (BvhBox){geometry->low, geometry->high}
                          : convex_bounds(&solid, (Transform){.orientation = quat_identity()});
    return (tp_shape_details){
        .volume = (float)shape_volume(&solid),
        .centre = vec3_to_public(solid.kind == MESH_SHAPE ? solid.offset : solid.centre),
        .inertia = tensor_of(&solid),
        .low = vec3_to_public(vec3_add(box.low, solid.offset)),
        .high = vec3_to_public(vec3_add(box.high, solid.offset)),
        .error = geometry ? geometry->error : 0,
        .hash = shape_hash(&solid),
    };
}
