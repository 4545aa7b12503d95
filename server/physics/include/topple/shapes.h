// Shapes. They belong to no world, and any thread may make, read and release them.
#ifndef TOPPLE_SHAPES_H
#define TOPPLE_SHAPES_H

#include <topple/base.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TP_MAX_HULL_VERTICES 255    // a hull with more is simplified
#define TP_MAX_HULL_POINTS 1000000  // that a hull is made from
#define TP_MAX_PARTS 100000         // of a compound
#define TP_MAX_TRIANGLES 4000000    // of a mesh, which may have three times as many vertices

typedef enum {
    TP_BOX,
    TP_SPHERE,
    TP_CAPSULE,
    TP_CYLINDER,
    TP_HULL,
    TP_COMPOUND,
    TP_MESH,  // only for a body that is static or kinematic
} tp_shape_kind;

/// The data of a hull, a compound or a mesh. It never changes, so any bodies, worlds and threads
/// may share it. It lasts as long as any reference to it: a body holds one, and so does a part.
typedef struct tp_geometry tp_geometry;

/// The fields that its kind does not use are ignored.
typedef struct {
    tp_shape_kind kind;
    tp_vec3 size;    // a box's full edge lengths
    float radius;    // of a sphere, a capsule or a cylinder
    float length;    // along its local Y: between a capsule's cap centres, or a cylinder's ends
    tp_vec3 offset;  // moves the whole shape, and so the centre of mass, in the body's own axes
    tp_geometry *geometry;  // of a hull, a compound or a mesh
    uint64_t reserved[3];
} tp_shape;

/// These fill in a tp_shape, about the origin. Its sizes are checked when it is used.
tp_shape tp_box(float x, float y, float z);
tp_shape tp_sphere(float radius);
tp_shape tp_capsule(float radius, float length);
tp_shape tp_cylinder(float radius, float length);

/// A convex shape in a compound. Its id is its place in the list that the compound was made from.
typedef struct {
    tp_shape shape;
    tp_vec3 position;
    tp_quat orientation;
    float density;  // against the other parts': they share the mass by this times their volume
    float friction, restitution;  // negative for those of the body
    uint32_t user_data;           // yours; it counts towards the compound's hash
    uint32_t reserved[7];
} tp_part;

/// At the origin and unturned, with a density of 1 and the body's material.
tp_part tp_part_default(tp_shape shape);

/// Names the first field that is out of range.
tp_problem tp_part_check(const tp_part *part);

typedef struct {
    uint32_t vertex[3];  // anticlockwise as seen from outside
} tp_triangle;

// The next three copy what they are given, and write a shape with one reference, which the caller
// releases. Or they name the problem ("points", "parts", "vertices" or "triangles"), and write
// nothing. Coordinates are in the body's own axes, and within TP_MAX_STATIC_SIZE.

/// The points may repeat or lie inside, and must enclose a solid at least TP_MIN_SIZE thick. One
/// that stands out from the rest by under 0.1 to 0.5 mm, by the hull's thickness, is left out.
tp_problem tp_hull_create(const tp_vec3 *points, size_t count, tp_shape *hull);

/// Where parts overlap, the mass counts twice.
tp_problem tp_compound_create(const tp_part *parts, size_t count, tp_shape *compound);

/// It may have holes, slivers, repeats and triangles with no area.
tp_problem tp_mesh_create(const tp_vec3 *vertices, size_t vertex_count,
                          const tp_triangle *triangles, size_t triangle_count, tp_shape *mesh);

/// Add and drop a reference. They do nothing for a shape with no geometry.
tp_shape tp_shape_retain(tp_shape shape);
void tp_shape_release(tp_shape shape);

/// What a shape is made of, without its `offset`: the surface of a hull or a mesh, or a compound's
/// parts; else none. The geometry owns the arrays. A shape that is made from them again has the
/// same bits.
const tp_vec3 *tp_shape_vertices(tp_shape shape, size_t *count);
const tp_triangle *tp_shape_triangles(tp_shape shape, size_t *count);
const tp_part *tp_shape_parts(tp_shape shape, size_t *count);

/// False for a part that tp_body_remove_parts took away. tp_shape_parts still lists such a part, so
/// that ids never change; take it away again to get the same bits.
bool tp_shape_has_part(tp_shape shape, uint32_t id);

/// In the body's own axes, with the shape's `offset`.
typedef struct {
    float volume;       // m^3; 0 for a mesh
    tp_vec3 centre;     // of mass; a mesh's origin
    tp_mat3 inertia;    // of 1 kg, about that centre
    tp_vec3 low, high;  // its bounds
    float error;        // m: the furthest that a hull leaves one of its points outside
    uint64_t hash;      // of its content: equal for shapes that are made alike
    uint32_t reserved[8];
} tp_shape_details;

/// For any kind. All zeroes for a shape that even a static body may not have.
tp_shape_details tp_shape_get_details(tp_shape shape);

#ifdef __cplusplus
}
#endif

#endif
