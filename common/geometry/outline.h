// The lines that a drawing of a hull would have.
#pragma once

#include "common/protocol/shape_table.h"

typedef struct {
    Vec3 from, to;
} Edge;

typedef ARRAY(Edge) Edges;

/// Adds its sharp edges, and its silhouette as seen from `eye`. All is in the hull's own axes.
void hull_outline(const ShapeData *hull, Vec3 eye, Edges *edges);
