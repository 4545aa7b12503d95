// The triangles of all the hulls and meshes of a world, in one array that is ready for the GPU. It
// is a copy, since pictures are drawn without the session at hand, and a clip's outlast the world.
#pragma once

#include "client/render/surfaces/normals.h"
#include "client/render/surfaces/texel.h"
#include "common/geometry/bounds.h"

/// A hull, or a piece of a mesh.
typedef struct {
    Vec3 centre;  // of a ball that holds it
    float radius;
    uint32_t first_texel;     // of its corners, which a hull's distances to its edges follow
    uint32_t first_triangle;  // among its shape's
    uint32_t triangle_count;
    uint32_t changed_by;  // the `first_texel` of the last piece that changed its normals
} SurfacePiece;

typedef struct {
    uint64_t serial;  // as its ShapeData; 0 for none
    Vec3 origin;
    ARRAY(SurfacePiece) pieces;
    CornerIndex corners;  // until it is whole
} Surface;

typedef struct {
    uint32_t first, count;
} TexelRange;

/// It only grows, so it serves every picture that ever had it.
typedef struct {
    uint64_t serial;    // no other has had it
    uint64_t revision;  // of the table
    uint32_t references;
    ARRAY(Surface) shapes;  // by id
    ARRAY(Texel) texels;
    ARRAY(TexelRange) changes;  // to texels that were there before, as new neighbours came
} Surfaces;

/// Copies what is new in `table`. If a shape of theirs has left it, this releases them and returns
/// new ones. NULL is none, for the table, the surfaces and the result.
Surfaces *surfaces_follow(Surfaces *surfaces, const ShapeTable *table);

/// These accept NULL, and are for one thread.
Surfaces *surfaces_retain(Surfaces *surfaces);
void surfaces_release(Surfaces *surfaces);
