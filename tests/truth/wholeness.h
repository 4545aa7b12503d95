// Whether a view shows each bonded piece of a game in one piece.
#pragma once

#include "client/session/view.h"
#include "server/game/game.h"

typedef struct {
    size_t compared;   // bodies of free pieces
    float error;       // m: the most by which a body is out of place in its piece
    EntityId culprit;  // that body
} Wholeness;

/// What rounding explains: each of two homes is coded to 0.85 mm.
#define WHOLE_ERROR 0.002f  // m

/// Pieces only ever split, so a view of any age must pass, unless time has been turned back since.
/// An anchored body must be drawn where it is. Bodies that are not drawn are left out.
Wholeness wholeness_of(const View *view, const Game *game);
