// Keeps a snapshot's bonded pieces up to date with a game. It believes the physics only as far as
// the poses bear it out: bodies that do not lie as they did at home are sent one by one.
#pragma once

#include "server/replication/snapshot.h"

/// In a list of states, this id plus a piece's index stands for that piece.
#define FIRST_PIECE_ENTITY (UINT32_C(1) << 30)

/// How a piece fared in the last step.
typedef struct {
    EntityState state;  // as the first of its members that moved has it
    uint32_t agreeing;  // members that moved with it
    bool is_touched;    // a member moved, or was removed
    bool is_kept;       // its members are still just those of one piece of the physics
} PieceCheck;

/// Scratch memory. All zeroes is ready to use.
typedef struct {
    ARRAY(PieceCheck) checks;  // by index
    ARRAY(uint32_t) touched;   // indices
    EntityIds doubted;         // bodies whose pieces may have changed
    ARRAY(uint64_t) keys;      // of those that are in a free piece: its id, and then their own
} PieceBuilder;

void piece_builder_free(PieceBuilder *builder);

/// Gives each bonded body its home. The snapshot is new, and has room for pieces.
void piece_builder_begin(NetSnapshot *snapshot, const Game *game);

/// Replaces the bodies of `moved` that are bonded with the pieces that they are in.
void piece_builder_follow_step(PieceBuilder *builder, NetSnapshot *snapshot, const Game *game,
                               EntityStates *moved);

/// Adds the state of every piece to `states`.
void piece_builder_follow_jump(PieceBuilder *builder, NetSnapshot *snapshot, const Game *game,
                               EntityStates *states);
