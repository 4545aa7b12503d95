// Shapes for tests. Each takes the table's next id.
#pragma once

#include "common/protocol/limits.h"
#include "common/protocol/shape_table.h"

/// A hull along Y, whose ends are regular polygons. With four sides it is a box with the shape's
/// axes. `apothem` is from the axis to the middle of a side.
ShapeDesc sample_prism(ShapeTable *table, uint32_t sides, float apothem, float length);

ShapeDesc sample_compound(ShapeTable *table, const ShapePart *parts, uint32_t count);

/// A square mesh about the origin that faces up, in square pieces.
typedef struct {
    float (*height)(float x, float z);  // NULL for flat
    uint32_t pieces;                    // along an edge
    uint32_t cells;                     // along a piece's edge; at most 22
    float cell;                         // m
} SampleTerrain;

ShapeDesc sample_terrain(ShapeTable *table, SampleTerrain terrain);

/// The same, but with none of its pieces, which are then added one by one.
ShapeDesc sample_terrain_begin(ShapeTable *table, SampleTerrain terrain);
void sample_terrain_add_piece(ShapeTable *table, uint32_t id, SampleTerrain terrain);
