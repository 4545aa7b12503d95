#include "server/scene/shape.h"

#include "common/base/memory.h"
#include "server/scene/convert.h"

static const char *const KINDS[] = {
    [TP_BOX] = "box",           [TP_SPHERE] = "sphere", [TP_CAPSULE] = "capsule",
    [TP_CYLINDER] = "cylinder", [TP_HULL] = "hull",     [TP_COMPOUND] = "compound",
    [TP_MESH] = "mesh"};
const Choices SHAPE_KINDS = {"a shape", KINDS, COUNT_OF(KINDS)};

// ---- Measures ----

Vec3 shape_extent(tp_shape shape) {
    float diameter = 2 * shape.radius;
    switch (shape.kind) {
    case TP_BOX: return vec3_from_physics(shape.size);
    case TP_SPHERE: return vec3(diameter, diameter, diameter);
    case TP_CAPSULE: return vec3(diameter, diameter + shape.length, diameter);
    case TP_CYLINDER: return vec3(diameter, shape.length, diameter);
    default: break;
    }
    tp_shape_details details = tp_shape_get_details(shape);
    return vec3_sub(vec3_from_physics(details.high), vec3_from_physics(details.low));
}

Vec3 shape_middle(tp_shape shape) {
    if (!shape.geometry) return vec3(0, 0, 0);
    tp_shape_details details = tp_shape_get_details(shape);
    return vec3_lerp(vec3_from_physics(details.low), vec3_from_physics(details.high), 0.5f);
}

/// Of any shape but a compound.
static float reach_of_one(tp_shape shape, Vec3 direction) {
    float along = fabsf(direction.y) * shape.length / 2, reach = -INFINITY;
    switch (shape.kind) {
    case TP_BOX: return vec3_dot(vec3_abs(direction), vec3_from_physics(shape.size)) / 2;
    case TP_SPHERE: return shape.radius;
    case TP_CAPSULE: return shape.radius + along;
    case TP_CYLINDER: return shape.radius * vec3_length(vec3(direction.x, 0, direction.z)) + along;
    default: break;
    }
    size_t count;
    const tp_vec3 *vertices = tp_shape_vertices(shape, &count);
    for (size_t i = 0; i < count; i++)
        reach = float_max(reach, vec3_dot(vec3_from_physics(vertices[i]), direction));
    return reach;
}

float shape_reach(tp_shape shape, Vec3 direction) {
    if (shape.kind != TP_COMPOUND) return reach_of_one(shape, direction);
    size_t count;
    const tp_part *parts = tp_shape_parts(shape, &count);
    float reach = -INFINITY;
    for (const tp_part *part = parts; part < parts + count; part++) {
        Vec3 own = quat_unrotate(quat_from_physics(part->orientation), direction);
        reach = float_max(reach, vec3_dot(vec3_from_physics(part->position), direction)
                                     + reach_of_one(part->shape, own));
    }
    return reach;
}

Vec3 shape_centre(tp_shape shape) {
    return shape.geometry ? vec3_from_physics(tp_shape_get_details(shape).centre) : vec3(0, 0, 0);
}

float shape_density(tp_shape shape) {
    size_t count;
    const tp_part *parts = tp_shape_parts(shape, &count);
    bool has_material = false;
    for (size_t i = 0; i < count; i++) has_material |= part_material(&parts[i]) != MATERIAL_NONE;
    if (!has_material) return 0;
    double mass = 0, volume = 0;
    for (size_t i = 0; i < count; i++) {
        double own = (double)tp_shape_get_details(parts[i].shape).volume;
        mass += own * (double)parts[i].density;
        volume += own;
    }
    return (float)(mass / volume);
}

// ---- References ----

void geometries_keep(Geometries *geometries, tp_shape shape) {
    size_t count = geometries->count;
    if (shape.geometry && (count == 0 || geometries->items[count - 1].geometry != shape.geometry))
        array_push(geometries, tp_shape_retain(shape));
}

static void release_all(const Geometries *geometries) {
    for (size_t i = 0; i < geometries->count; i++) tp_shape_release(geometries->items[i]);
}

void geometries_copy(Geometries *to, const Geometries *from) {
    release_all(to);
    array_assign(to, from);
    for (size_t i = 0; i < to->count; i++) tp_shape_retain(to->items[i]);
}

void geometries_free(Geometries *geometries) {
    release_all(geometries);
    array_free(geometries);
}
