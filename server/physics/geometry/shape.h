// A shape as the simulation sees it, and the shared data that the larger kinds refer to.
#pragma once

#include <stdatomic.h>

#include <topple/physics.h>

#include "common/math/quat.h"

/// Of a pair of primitives, A has the kind that comes first here.
typedef enum {
    PLANE_SHAPE,
    MESH_SHAPE,
    COMPOUND_SHAPE,
    HULL_SHAPE,
    CYLINDER_SHAPE,
    BOX_SHAPE,
    CAPSULE_SHAPE,
    SPHERE_SHAPE,
    SHAPE_TYPE_COUNT
} ShapeType;

/// A solid, about its centre of mass and along its principal axes. A mesh has no turn, and its
/// centre is the middle of its bounds, or the body's origin if it moves. There is no padding, since
/// the table of shapes compares the bytes.
typedef struct {
    tp_geometry *geometry;  // of a hull, a compound or a mesh; a Shape holds no reference itself
    ShapeType kind;

    /// m. A box grown by a radius: a sphere's box is a point, and a capsule's a segment. The other
    /// kinds have no radius, and lie within their box.
    Vec3 half;
    float radius;

    Vec3 unit_inertia;  // m^2: the principal moments of 1 kg
    Vec3 centre;        // m: the centre of mass, in the body's own axes
    Quat axes;          // from the principal axes to the body's own

    /// m from the centre to the nearest surface. A compound's is its parts' least, and a mesh's is
    /// TP_WORLD_EXTENT, as the ground's is.
    float inner_radius;
    float outer_radius;  // m from the centre to the furthest point
    Vec3 offset;         // m: the origin of the geometry's own axes, in the body's
} Shape;

/// Whether the kernels have routines for it.
static inline bool shape_is_primitive(const Shape *shape) {
    return shape->kind == PLANE_SHAPE || shape->kind >= BOX_SHAPE;
}

static inline bool shape_has_children(const Shape *shape) {
    return shape->kind == COMPOUND_SHAPE || shape->kind == MESH_SHAPE;
}

/// The start of the allocation of a hull, a compound or a mesh.
struct tp_geometry {
    atomic_size_t references;
    void (*free_contents)(tp_geometry *geometry);  // NULL if it owns nothing else
    Shape shape;                                   // with no offset
    Vec3 low, high;                                // m: its bounds, in its own axes
    float volume;                                  // m^3
    float error;                                   // m: as in tp_shape_details
    uint64_t hash;
};

/// Room of `size` bytes, which begins with a geometry that has one reference. The rest is zero.
void *geometry_allocate(ShapeType kind, size_t size);

/// Any thread may call these. They accept NULL.
void geometry_retain(tp_geometry *geometry);
void geometry_release(tp_geometry *geometry);

/// NULL for a kind that has none, whatever the field holds.
static inline tp_geometry *geometry_of(tp_shape def) {
    bool has_one = def.kind == TP_HULL || def.kind == TP_COMPOUND || def.kind == TP_MESH;
    return has_one ? def.geometry : NULL;
}

/// Takes a definition that has been checked. A mesh comes as a static body has it.
Shape shape_from_def(tp_shape def);
Shape shape_plane(void);

/// The definition that gives the shape, with zero in each field that its kind does not use.
tp_shape shape_to_def(const Shape *shape);

/// Puts a mesh's centre at the body's origin, which it turns about.
void shape_centre_on_origin(Shape *mesh);

/// m^3; 0 for a mesh.
double shape_volume(const Shape *shape);

/// Of its content, and not of its geometry's address.
uint64_t shape_hash(const Shape *shape);

typedef struct {
    Vec3 position;
    Quat orientation;
} Transform;

/// Where `inner` is, which is given in the axes of `outer`.
static inline Transform transform_mul(Transform outer, Transform inner) {
    return (Transform){vec3_add(outer.position, quat_rotate(outer.orientation, inner.position)),
                       quat_mul(outer.orientation, inner.orientation)};
}

/// Between the pose of a body's own axes, which users see, and that of its centre of mass and
/// principal axes, which is simulated. Where the two are the same, so are the bits.
Transform shape_centre_from_origin(const Shape *shape, Transform pose);
Transform shape_origin_from_centre(const Shape *shape, Transform pose);
