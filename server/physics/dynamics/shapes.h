// The table of shapes. Bodies of equal shape share one entry, which lasts as long as any of them.
#pragma once

#include <topple/physics.h>

#include "common/math/quat.h"
#include "server/physics/arrays.h"

/// Of a pair of bodies, A has the kind that comes first here.
typedef enum { PLANE_SHAPE, BOX_SHAPE, CAPSULE_SHAPE, SPHERE_SHAPE, SHAPE_TYPE_COUNT } ShapeType;

/// A solid, about its centre of mass and along its principal axes. It has no padding, since the
/// table compares its bytes.
typedef struct {
    ShapeType kind;
    Vec3 half;  // m. A box grown by a radius: a sphere's box is a point, and a capsule's a segment.
    float radius;
    Vec3 unit_inertia;  // m^2: the principal moments of 1 kg
    Vec3 centre;        // m: the centre of mass, in the body's own axes
    Quat axes;          // from the principal axes to the body's own
} Shape;

typedef uint32_t ShapeId;

typedef struct {
    Shape shape;
    uint32_t references;  // 0 for a free entry
    ShapeId next;         // in its bucket
} ShapeEntry;

/// All zeroes is an empty table.
typedef struct {
    ARRAY(ShapeEntry) entries;  // by id
    Ids buckets;                // a hash table of chains; a power of two of them
    Ids free_ids;
} Shapes;

/// Takes a definition that has been checked.
Shape shape_from_def(tp_shape def);
Shape shape_plane(void);

typedef struct {
    Vec3 position;
    Quat orientation;
} Transform;

/// Between the pose of a body's own axes, which users see, and that of its centre of mass and
/// principal axes, which is simulated. Where the two are the same, so are the bits.
Transform shape_centre_from_origin(const Shape *shape, Transform pose);
Transform shape_origin_from_centre(const Shape *shape, Transform pose);

void shapes_free(Shapes *shapes);

/// Finds or makes the entry, and adds a reference to it, in constant time on average.
ShapeId shapes_acquire(Shapes *shapes, const Shape *shape);
void shapes_release(Shapes *shapes, ShapeId id);

/// Valid until the next shapes_acquire.
static inline const Shape *shapes_get(const Shapes *shapes, ShapeId id) {
    return &shapes->entries.items[id].shape;
}
