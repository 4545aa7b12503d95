// What the rules remember of each entity. It is for this folder alone.
#pragma once

#include "server/game/modes/falls.h"

enum { MAX_NEIGHBOURS = 8 };

typedef enum {
    PIECE_STANDING,
    PIECE_FALLEN,   // what stood on it may still follow
    PIECE_RUBBLE,   // fallen, and claimed again since
    PIECE_IGNORED,  // static, or lost by itself, or a prop, or one of the scene's own shots
    PIECE_SHOT,
} PieceState;

struct Piece {
    uint32_t hit;  // that the claim stems from, counted from 1; 0 for no claim
    uint32_t fresh_until, stirred_at;
    Culprit culprit;
    uint8_t state, next_neighbour;
    Pose home;    // follows the body until it is claimed, so that settling is no fall
    float slack;  // m; a shorter way from home is never a fall
    uint16_t neighbours[MAX_NEIGHBOURS];  // that it last pressed on; its own id for none
};

/// How a body stopped standing.
struct Fate {
    uint64_t tick;  // 0 while it stands
    Culprit culprit;
    bool is_fall;  // or else it left the world by itself
};
