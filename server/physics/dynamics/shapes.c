#include "server/physics/dynamics/shapes.h"

#include <assert.h>
#include <string.h>

#include "server/physics/convert.h"

#define NO_SHAPE UINT32_MAX

/// The principal moments of a solid of 1 kg.
static Vec3 unit_inertia(tp_shape shape) {
    if (shape.kind == TP_BOX) {
        Vec3 size = vec3_from_public(shape.size), square = vec3_mul(size, size);
        return vec3_scale(vec3(square.y + square.z, square.z + square.x, square.x + square.y),
                          1.0f / 12);
    }
    // A tube and two half balls, each of which has its centre of mass 3r/8 beyond the tube's end.
    float r = shape.radius, h = shape.kind == TP_CAPSULE ? shape.length : 0;
    float tube = h / (h + 4 * r / 3), caps = 1 - tube, ball = 0.4f * r * r;
    float across = tube * (h * h / 12 + r * r / 4) + caps * (ball + h * h / 4 + 3 * h * r / 8);
    return vec3(across, tube * r * r / 2 + caps * ball, across);
}

Shape shape_from_def(tp_shape def) {
    Shape shape = {.unit_inertia = unit_inertia(def),
                   .centre = vec3_from_public(def.offset),
                   .axes = quat_identity()};
    if (def.kind == TP_BOX) {
        shape.kind = BOX_SHAPE;
        shape.half = vec3_scale(vec3_from_public(def.size), 0.5f);
        return shape;
    }
    shape.radius = def.radius;
    if (def.kind == TP_CAPSULE) shape.half.y = 0.5f * def.length;
    shape.kind = shape.half.y > 0 ? CAPSULE_SHAPE : SPHERE_SHAPE;
    return shape;
}

Shape shape_plane(void) {
    return (Shape){.kind = PLANE_SHAPE, .axes = quat_identity()};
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

void shapes_free(Shapes *shapes) {
    array_free(&shapes->entries);
    array_free(&shapes->buckets);
    array_free(&shapes->free_ids);
}

typedef union {
    Shape shape;
    uint32_t words[15];
} Key;

static_assert(sizeof(Shape) == sizeof((Key){0}.words), "a key covers a shape, with no padding");

static ShapeId *bucket_for(const Shapes *shapes, const Shape *shape) {
    Key key = {*shape};
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof key.words / sizeof *key.words; i++) {
        hash = (hash ^ key.words[i]) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return &shapes->buckets.items[hash & (shapes->buckets.count - 1)];
}

static bool are_equal(const Shape *a, const Shape *b) {
    Key first = {*a}, second = {*b};
    return memcmp(first.words, second.words, sizeof first.words) == 0;
}

static void add_to_bucket(Shapes *shapes, ShapeId id) {
    ShapeId *bucket = bucket_for(shapes, shapes_get(shapes, id));
    shapes->entries.items[id].next = *bucket;
    *bucket = id;
}

static void double_buckets(Shapes *shapes) {
    size_t count = shapes->buckets.count > 0 ? 2 * shapes->buckets.count : 16;
    memset(array_resize(&shapes->buckets, count), 0xff, count * sizeof(ShapeId));
    for (ShapeId id = 0; id < shapes->entries.count; id++)
        if (shapes->entries.items[id].references > 0) add_to_bucket(shapes, id);
}

ShapeId shapes_acquire(Shapes *shapes, const Shape *shape) {
    if (shapes->entries.count >= shapes->buckets.count) double_buckets(shapes);
    ShapeId id = *bucket_for(shapes, shape);
    while (id != NO_SHAPE && !are_equal(shapes_get(shapes, id), shape))
        id = shapes->entries.items[id].next;
    if (id == NO_SHAPE) {
        id = shapes->free_ids.count > 0 ? array_pop(&shapes->free_ids)
                                        : (ShapeId)shapes->entries.count;
        if (id == shapes->entries.count) array_resize(&shapes->entries, (size_t)id + 1);
        shapes->entries.items[id].shape = *shape;
        add_to_bucket(shapes, id);
    }
    shapes->entries.items[id].references++;
    return id;
}

void shapes_release(Shapes *shapes, ShapeId id) {
    ShapeEntry *entry = &shapes->entries.items[id];
    assert(entry->references > 0);
    if (--entry->references > 0) return;
    ShapeId *place = bucket_for(shapes, &entry->shape);
    while (*place != id) place = &shapes->entries.items[*place].next;
    *place = entry->next;
    array_push(&shapes->free_ids, id);
}
