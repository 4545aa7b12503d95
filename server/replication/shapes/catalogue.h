// A world's shapes, cut into pieces and coded once for all clients. It outlasts the world, so that
// what the next has in common with it is neither coded nor sent again.
#pragma once

#include "common/protocol/shape_record.h"
#include "server/replication/shapes/list.h"

/// One record. What it has of each of the catalogue's arrays begins where the last piece's ends.
typedef struct {
    Vec3 low, high;  // its bounds, about its shape's centre
    uint32_t shape;
    uint32_t bytes_end, needs_end;
} CodedPiece;

/// All zeroes is empty.
typedef struct {
    ShapeList list;
    uint32_t kept_count;         // the ids below this name the same shapes as in the last world
    ARRAY(uint32_t) piece_ends;  // by shape
    ARRAY(CodedPiece) pieces;
    ShapeBytes bytes;       // the records, in an order in which a client can read them
    ARRAY(uint32_t) needs;  // the pieces that must come before a piece: a compound's hulls
} ShapeCatalogue;

/// Makes it that of `game`. It takes time in proportion to the triangles that are new.
void shape_catalogue_follow(ShapeCatalogue *catalogue, const Game *game);

void shape_catalogue_free(ShapeCatalogue *catalogue);

// Where each of these begins. They also take the number after the last.

static inline uint32_t shape_catalogue_first_piece(const ShapeCatalogue *catalogue,
                                                   uint32_t shape) {
    return shape > 0 ? catalogue->piece_ends.items[shape - 1] : 0;
}

static inline uint32_t shape_catalogue_first_byte(const ShapeCatalogue *catalogue, uint32_t piece) {
    return piece > 0 ? catalogue->pieces.items[piece - 1].bytes_end : 0;
}

static inline uint32_t shape_catalogue_first_need(const ShapeCatalogue *catalogue, uint32_t piece) {
    return piece > 0 ? catalogue->pieces.items[piece - 1].needs_end : 0;
}
