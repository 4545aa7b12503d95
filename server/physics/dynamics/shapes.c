#include "server/physics/dynamics/shapes.h"

#include <assert.h>
#include <string.h>

#include "server/physics/geometry/hash.h"

#define NO_SHAPE UINT32_MAX

static void release_geometries(const Shapes *shapes) {
    for (ShapeId id = 0; id < shapes->entries.count; id++)
        geometry_release(shapes_get(shapes, id)->geometry);
}

void shapes_free(Shapes *shapes) {
    release_geometries(shapes);
    array_free(&shapes->entries);
    array_free(&shapes->buckets);
    array_free(&shapes->free_ids);
}

void shapes_copy(Shapes *to, const Shapes *from) {
    release_geometries(to);
    array_assign(&to->entries, &from->entries);
    array_assign(&to->buckets, &from->buckets);
    array_assign(&to->free_ids, &from->free_ids);
    for (ShapeId id = 0; id < to->entries.count; id++)
        geometry_retain(shapes_get(to, id)->geometry);
}

typedef union {
    Shape shape;
    uint32_t words[22];
} Key;

static_assert(sizeof(Shape) == sizeof((Key){0}.words), "a key covers a shape, with no padding");

/// A geometry's address decides only the bucket, and never an id.
static ShapeId *bucket_for(const Shapes *shapes, const Shape *shape) {
    uint64_t hash = hash_words(0, shape, sizeof *shape);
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
        geometry_retain(shape->geometry);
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
    geometry_release(entry->shape.geometry);
    entry->shape.geometry = NULL;
    array_push(&shapes->free_ids, id);
}
