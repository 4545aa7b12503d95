// The table of shapes. Bodies of equal shape share one entry, which lasts as long as any of them.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/geometry/shape.h"

typedef uint32_t ShapeId;

typedef struct {
    Shape shape;
    uint32_t references;  // 0 for a free entry
    ShapeId next;         // in its bucket
} ShapeEntry;

/// All zeroes is an empty table. Each entry in use holds a reference to its geometry.
typedef struct {
    ARRAY(ShapeEntry) entries;  // by id
    Ids buckets;                // a hash table of chains; a power of two of them
    Ids free_ids;
} Shapes;

void shapes_free(Shapes *shapes);
void shapes_copy(Shapes *to, const Shapes *from);

/// Finds or makes the entry, and adds a reference to it, in constant time on average.
ShapeId shapes_acquire(Shapes *shapes, const Shape *shape);
void shapes_release(Shapes *shapes, ShapeId id);

/// Valid until the next shapes_acquire.
static inline const Shape *shapes_get(const Shapes *shapes, ShapeId id) {
    return &shapes->entries.items[id].shape;
}
