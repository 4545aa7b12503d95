// Triangles in about two bits each, and each point as its distance from a guess. It is private to
// the library.
//
// A walk grows the surface by a triangle at a time, across the edges of what it has covered, as a
// cut-border machine does. Those edges serve only to guess the next corner, so holes, loose
// triangles and edges that many triangles share cost more bits, and need no other care.
#pragma once

#include "common/protocol/quantise.h"
#include "common/protocol/shape_table.h"
#include "common/protocol/wire/bits.h"

enum { MAX_PIECE_VERTICES = 3 * MAX_PIECE_TRIANGLES, MAX_POINT_STEPS = 1 << 25 };

typedef struct {
    uint32_t vertex_count, triangle_count;
    Steps points[MAX_PIECE_VERTICES];
    ShapeTriangle triangles[MAX_PIECE_TRIANGLES];
} Surface;

static inline bool is_shape_point(Steps p) {
    return abs(p.x) <= MAX_POINT_STEPS && abs(p.y) <= MAX_POINT_STEPS
           && abs(p.z) <= MAX_POINT_STEPS;
}

/// Each triangle is three different points of `corners`. It keeps its winding, but not its place.
bool surface_write(Wire *wire, const Steps *corners, uint32_t triangle_count);

bool surface_read(Wire *wire, Surface *surface);
