// The connected pieces of a surface, each wound to face outwards.
#pragma once

#include "importer/shape/surface.h"

typedef struct {
    Triangles triangles;
    float volume;  // that it encloses; negative if it faced inwards; of no use unless it is closed
    bool is_closed;
} Piece;

typedef ARRAY(Piece) Pieces;

/// If there are over `max_count`, it takes them all for one.
Pieces surface_pieces_find(const Triangles *surface, size_t max_count);

void surface_pieces_free(Pieces *pieces);
