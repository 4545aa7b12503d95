// Where a hull's worn edges lie. They set it off from its neighbours, as a box's do.
#pragma once

#include "client/render/surfaces/texel.h"
#include "common/protocol/shape_table.h"

/// Writes `to_edges` for each corner of each triangle.
void edges_measure(const ShapeData *hull, Texel *texels);
