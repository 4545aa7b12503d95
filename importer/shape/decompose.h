// Approximate convex decomposition, by cutting along planes.
//
// A fragment's concavity is the distance from its surface, along the normal, to its hull, summed
// over its area. The fragment with the most is cut next, by the plane that leaves the least
// overhang: the same sum, of how far the fragment reaches in front of the surface. Neither needs a
// closed surface. A cut is not judged by its hulls' volume, which the first cut through a ring does
// not lessen, nor by concavity, which is small in thin slices that span a hole.
#pragma once

#include "importer/shape/pieces.h"

/// A part of a piece's surface, whose hull stands in for it.
typedef struct {
    Triangles triangles;
    size_t piece;
    float concavity;  // m^3
    float depth;      // m: of the deepest hollow that the hull fills; 0 if it fits
} Fragment;

typedef ARRAY(Fragment) Fragments;

/// Cuts until the hulls fit, or `max_cuts` times.
Fragments decompose(const Pieces *pieces, size_t max_cuts);

void fragments_free(Fragments *fragments);
