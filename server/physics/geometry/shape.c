#include "server/physics/geometry/shape.h"

#include "common/base/memory.h"
#include "server/physics/geometry/double3.h"
#include "server/physics/geometry/hash.h"

void *geometry_allocate(ShapeType kind, size_t size) {
    tp_geometry *geometry = memory_allocate(1, size);
    atomic_init(&geometry->references, 1);
    geometry->shape = (Shape){.geometry = geometry, .kind = kind, .axes = quat_identity()};
    return geometry;
}

void geometry_retain(tp_geometry *geometry) {
    if (geometry) atomic_fetch_add_explicit(&geometry->references, 1, memory_order_relaxed);
}

void geometry_release(tp_geometry *geometry) {
    if (!geometry || atomic_fetch_sub_explicit(&geometry->references, 1, memory_order_acq_rel) > 1)
        return;
    if (geometry->free_contents) geometry->free_contents(geometry);
    free(geometry);
}

/// The principal moments of a solid of 1 kg.
static Vec3 unit_inertia(tp_shape shape) {
    if (shape.kind == TP_BOX) {
        Vec3 size = vec3_from_public(shape.size), square = vec3_mul(size, size);
        return vec3_scale(vec3(square.y + square.z, square.z + square.x, square.x + square.y),
                          1.0f / 12);
    }
    if (shape.kind == TP_CYLINDER) {
        float square = shape.radius * shape.radius;
        float across = square / 4 + shape.length * shape.length / 12;
        return vec3(across, square / 2, across);
    }
    // A tube and two half balls, each of which has its centre of mass 3r/8 beyond the tube's end.
    float r = shape.radius, h = shape.kind == TP_CAPSULE ? shape.length : 0;
    float tube = h / (h + 4 * r / 3), caps = 1 - tube, ball = 0.4f * r * r;
    float across = tube * (h * h / 12 + r * r / 4) + caps * (ball + h * h / 4 + 3 * h * r / 8);
    return vec3(across, tube * r * r / 2 + caps * ball, across);
}

static Shape primitive_from_def(tp_shape def) {
    Shape shape = {.unit_inertia = unit_inertia(def), .axes = quat_identity()};
    if (def.kind == TP_BOX) {
        shape.kind = BOX_SHAPE;
        shape.half = vec3_scale(vec3_from_public(def.size), 0.5f);
    } else if (def.kind == TP_CYLINDER) {
        shape.kind = CYLINDER_SHAPE;
        shape.half = vec3(def.radius, 0.5f * def.length, def.radius);
    } else {
        shape.radius = def.radius;
        if (def.kind == TP_CAPSULE) shape.half.y = 0.5f * def.length;
        shape.kind = shape.half.y > 0 ? CAPSULE_SHAPE : SPHERE_SHAPE;
    }
    Vec3 half = shape.half;
    shape.inner_radius = shape.radius + float_min(half.x, float_min(half.y, half.z));
    if (def.kind == TP_CYLINDER) half.z = 0;
    shape.outer_radius = shape.radius + vec3_length(half);
    return shape;
}

Shape shape_from_def(tp_shape def) {
    const tp_geometry *geometry = geometry_of(def);
    Shape shape = geometry ? geometry->shape : primitive_from_def(def);
    shape.offset = vec3_from_public(def.offset);
    shape.centre = geometry ? vec3_add(shape.centre, shape.offset) : shape.offset;
    return shape;
}

Shape shape_plane(void) {
    return (Shape){.kind = PLANE_SHAPE, .axes = quat_identity(), .inner_radius = TP_WORLD_EXTENT};
}

tp_shape shape_to_def(const Shape *shape) {
    static const tp_shape_kind kinds[SHAPE_TYPE_COUNT] = {
        [MESH_SHAPE] = TP_MESH,    [COMPOUND_SHAPE] = TP_COMPOUND,
        [HULL_SHAPE] = TP_HULL,    [CYLINDER_SHAPE] = TP_CYLINDER,
        [BOX_SHAPE] = TP_BOX,      [CAPSULE_SHAPE] = TP_CAPSULE,
        [SPHERE_SHAPE] = TP_SPHERE};
    tp_shape def = {.kind = kinds[shape->kind],
                    .offset = vec3_to_public(shape->offset),
                    .geometry = shape->geometry};
    if (def.kind == TP_BOX) {
        def.size = vec3_to_public(vec3_scale(shape->half, 2));
    } else if (!def.geometry) {
        def.radius = def.kind == TP_CYLINDER ? shape->half.x : shape->radius;
        def.length = 2 * shape->half.y;
    }
    return def;
}

void shape_centre_on_origin(Shape *mesh) {
    mesh->half = vec3_max(vec3_abs(vec3_add(mesh->geometry->low, mesh->offset)),
                          vec3_abs(vec3_add(mesh->geometry->high, mesh->offset)));
    mesh->outer_radius =
        float_min(mesh->outer_radius + vec3_length(mesh->centre), vec3_length(mesh->half));
    mesh->centre = vec3(0, 0, 0);
}

double shape_volume(const Shape *shape) {
    if (shape->geometry) return (double)shape->geometry->volume;
    Double3 half = double3_from(shape->half);
    if (shape->kind == BOX_SHAPE) return 8 * half.x * half.y * half.z;
    if (shape->kind == CYLINDER_SHAPE) return 2 * M_PI * half.x * half.y * half.z;
    double radius = (double)shape->radius;
    return M_PI * radius * radius * (2 * half.y + 4 * radius / 3);
}

uint64_t shape_hash(const Shape *shape) {
    uint64_t hash = shape->geometry ? shape->geometry->hash : 0;
    hash = hash_words(hash, &shape->kind, sizeof shape->kind);
    hash = hash_words(hash, &shape->half, sizeof shape->half);
    hash = hash_words(hash, &shape->radius, sizeof shape->radius);
    return hash_words(hash, &shape->offset, sizeof shape->offset);
}

static bool is_turned(const Shape *shape) {
    return shape->axes.x != 0 || shape->axes.y != 0 || shape->axes.z != 0;
}

static bool is_offset(const Shape *shape) {
    return shape->centre.x != 0 || shape->centre.y != 0 || shape->centre.z != 0;
}

Transform shape_centre_from_origin(const Shape *shape, Transform pose) {
    if (is_offset(shape))
        pose.position = vec3_add(pose.position, quat_rotate(pose.orientation, shape->centre));
    if (is_turned(shape)) pose.orientation = quat_mul(pose.orientation, shape->axes);
    return pose;
}

Transform shape_origin_from_centre(const Shape *shape, Transform pose) {
    if (is_turned(shape))
        pose.orientation = quat_mul(pose.orientation, quat_conjugate(shape->axes));
    if (is_offset(shape))
        pose.position = vec3_sub(pose.position, quat_rotate(pose.orientation, shape->centre));
    return pose;
}
