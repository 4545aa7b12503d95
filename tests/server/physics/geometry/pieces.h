// Any solid as convex pieces in doubles, and the slow geometry of those. It knows a shape only
// through the public header, and a piece only by how far it reaches in each direction.
#pragma once

#include "common/base/array.h"
#include "server/physics/geometry/double3.h"
#include "tests/server/physics/reference.h"

enum { MAX_PIECE_POINTS = 24 };

/// In the world: the hull of its points, swept by a disc across `axis`, and grown by `radius`.
typedef struct {
    int point_count, normal_count;
    Double3 points[MAX_PIECE_POINTS], normals[2 * MAX_PIECE_POINTS];  // of its flat faces
    Double3 axis, middle;
    double disc, radius;
    double reach;  // from `middle`
} Piece;

typedef ARRAY(Piece) Pieces;

/// Replaces `pieces` with the solid's convex parts, or its triangles.
void pieces_of(Pieces *pieces, Solid solid);

/// Of the nearest or the deepest two pieces. It is exact for pieces that are apart. For an
/// overlap it is the best way out that a search finds from their faces and from the hints, so the
/// truth is no deeper.
Separation pieces_separation(const Pieces *a, const Pieces *b, const Vec3 *hints, int hint_count);

/// From the nearest piece to the point; exact, and negative inside one.
Separation pieces_to_point(const Pieces *pieces, Vec3 point);

/// How far the point is from lying `height` above any piece, even one that is inside another.
double pieces_off_surface(const Pieces *pieces, Vec3 point, double height);

/// How far the point is from the axis of a ball, a capsule or a cylinder.
double piece_off_axis(const Piece *piece, Vec3 point);

/// Of the gaps between two pieces' shadows on a line along `normal`, the nearest to `gap`.
double pieces_gap_along(const Pieces *a, const Pieces *b, Vec3 normal, double gap);
