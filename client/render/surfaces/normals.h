// Normals that are smooth over a curved surface and sharp at a crease, also where pieces meet.
// A corner's number is three times that of its triangle, and 0 to 2 more.
#pragma once

#include "common/protocol/shape_table.h"

/// Finds a shape's corners by their position. All zeroes has none yet.
typedef struct {
    ARRAY(uint32_t) buckets;  // one more than the last corner in each; 0 for none
    ARRAY(uint32_t) earlier;  // for each corner, the same of the one before it in its bucket
} CornerIndex;

/// Adds the shape's next piece.
void corner_index_add(CornerIndex *index, const ShapeData *shape, const ShapePiece *piece);

void corner_index_free(CornerIndex *index);

/// Of the corners at one point. Any more stay flat.
enum { MAX_SHARED_CORNERS = 64 };

typedef struct {
    uint32_t corner;
    Vec3 normal;
} CornerNormal;

/// For the corners at `point`. Returns how many there are.
size_t normals_at(const CornerIndex *index, const ShapeData *shape, Vec3 point,
                  CornerNormal normals[MAX_SHARED_CORNERS]);
