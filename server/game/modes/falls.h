// Which of a scene's bodies have fallen, and who made them. docs/modes.md states the rules.
//
// A shot lays a claim on what it hits. The claim travels with each blow, and to what starts to move
// beside a claimed body. A claimed body falls when it gets far enough from where it stood. The cost
// follows what moves, and not the world's size.
#pragma once

#include "common/protocol/limits.h"
#include "server/game/game.h"

/// The caller's number for whoever fired a shot.
typedef uint16_t Culprit;

typedef struct Piece Piece;
typedef struct Fate Fate;

/// Others read the first four fields.
typedef struct {
    uint32_t count;         // of the bodies that have fallen
    uint32_t total;         // those, and all that still can
    ARRAY(Culprit) latest;  // one for each body that fell in the last step
    ARRAY(Culprit) undone;  // one for each fall that the last review took back

    Piece *pieces;            // by entity, as they were at `furthest`
    Fate *fates;              // by body
    EntityId first_prop;      // a resumed game has its earlier props among its bodies
    uint64_t tick, furthest;  // the game's: that the counts are of, and that has been judged
    Vec3 up;
    uint32_t now, hits;  // count the steps, and the shots that have struck
    ARRAY(tp_body_state) moved;
    EntityIds spreading;  // whose claims have yet to be offered to their neighbours
} Falls;

/// The game has at most MAX_BODIES bodies, and has not been stepped.
void falls_create(Falls *falls, const Game *game);

/// Accepts all zeroes.
void falls_destroy(Falls *falls);

/// Call it after every new step. One from an earlier tick ends the future that was judged before.
/// `culprits` says who is in each player's place.
void falls_observe(Falls *falls, const Game *game, const Culprit culprits[MAX_PLAYERS]);

/// Call it instead when the game has come to a tick that was observed before, by a jump or by a
/// step that was played again. It gives that tick's counts and culprits, and judges nothing anew.
void falls_review(Falls *falls, const Game *game);
