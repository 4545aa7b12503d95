// The data of hulls, compounds and meshes, as a client has it. Bodies name it by their `data_id`.
//
// A shape comes in pieces, the nearest first. Each can be drawn alone, and is added at the ends of
// the shape's arrays, which may then move. Nothing that is there ever changes. So whoever keeps a
// copy notes a shape's `serial` and its count of pieces:
//
//     another serial, or no shape     the one that was copied is gone
//     more pieces                     it has grown
//
// Every index is in range, and every number is finite, and every point is within MAX_SHAPE_REACH.
// Nothing else is sure, since it comes from a stranger: a triangle may have no area, a hull may not
// be convex, and any number of bodies and parts may share the largest shape.
#pragma once

#include "common/base/array.h"
#include "common/protocol/world.h"

#define MAX_SHAPE_REACH 32768.0f  // m from a shape's centre, along each axis

typedef struct {
    uint32_t vertex[3];  // among all of the shape's; anticlockwise as seen from outside
} ShapeTriangle;

typedef struct {
    Pose pose;  // of its centre, in the compound's axes
    // A primitive, or a hull that is whole in the same table. With no colour it has the body's.
    ShapeDesc desc;
} ShapePart;

/// Triangles or parts that lie together. Pieces share no vertex: where two meet, each has its own,
/// with the same bits. Within a piece, triangles that meet at a point share its vertex.
typedef struct {
    Vec3 low, high;         // its bounds
    uint32_t first, count;  // of the shape's triangles, or a compound's parts
    uint32_t first_vertex, vertex_count;
} ShapePiece;

/// In the axes of its bodies' poses, and so about its centre.
typedef struct {
    uint64_t serial;  // no other shape in this process has had it; 0 for none
    ShapeKind kind;
    Vec3 origin;           // the point that a scene and a trace give as a body's position
    Vec3 low, high;        // the bounds of the pieces so far
    uint32_t piece_total;  // once it is whole. A hull is one piece.
    bool *has_piece;       // by the number that the server gives it
    ARRAY(ShapePiece) pieces;
    ARRAY(Vec3) vertices;  // of a hull or a mesh, as are the triangles
    ARRAY(ShapeTriangle) triangles;
    ARRAY(ShapePart) parts;  // of a compound
} ShapeData;

/// All zeroes is empty. Shapes that a new world shares with the last may stay.
typedef struct {
    ARRAY(ShapeData) shapes;  // by id, with gaps
    uint64_t revision;        // changes with any shape, to a value that no table has had
    size_t triangle_count, part_count, piece_total;  // in all
} ShapeTable;

/// NULL for a primitive, and until a piece has come. `table` may be NULL. The result is of the
/// description's kind, and is valid until the table changes.
static inline const ShapeData *shape_table_find(const ShapeTable *table, const ShapeDesc *desc) {
    if (!table || !shape_kind_has_data(desc->shape) || desc->data_id >= table->shapes.count)
        return NULL;
    const ShapeData *shape = &table->shapes.items[desc->data_id];
    return shape->pieces.count > 0 && shape->kind == desc->shape ? shape : NULL;
}

static inline bool shape_data_is_whole(const ShapeData *shape) {
    return shape->pieces.count == shape->piece_total;
}

/// Gives a free `id` a shape with no pieces yet.
void shape_table_begin(ShapeTable *table, uint32_t id, ShapeKind kind, Vec3 origin,
                       uint32_t piece_total);

/// These add a piece, which is not empty. The triangles' indices count from `vertices`.
void shape_table_add_surface(ShapeTable *table, uint32_t id, const Vec3 *vertices,
                             uint32_t vertex_count, const ShapeTriangle *triangles, uint32_t count);
void shape_table_add_parts(ShapeTable *table, uint32_t id, const ShapePart *parts, uint32_t count);

/// Forgets the shapes from the id `count` on.
void shape_table_truncate(ShapeTable *table, uint32_t count);

void shape_table_free(ShapeTable *table);

/// Half the edges of a box about the part's centre, in the compound's axes, that holds it.
Vec3 shape_part_half_size(const ShapePart *part);
