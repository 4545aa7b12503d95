// The bonded pieces that a client has been told of, and the homes of their members. A piece is not
// drawn itself: each of its states goes into the track of each member. So a body follows a piece
// for just as long as the server says that it does, and nothing need be said when it leaves.
#pragma once

#include "client/session/track.h"
#include "common/base/array.h"
#include "common/protocol/messages.h"

typedef struct {
    bool has_home;
    Pose home;
    uint32_t piece;  // the index of the one that lists it, plus 1; or 0
    uint32_t next;   // in that list
} KnownMember;

/// The newest occupant of a piece's slot. No body is listed by two.
typedef struct {
    Track track;  // for the baselines; it has no traits until the piece is introduced
    PieceForm form;
    uint32_t birth;                // the tick, modulo PIECE_AGE_PERIOD
    int64_t first_tick, heard_at;  // of the oldest and the newest of its entries
    uint32_t listed;               // members; its states move them once all are
    uint32_t head, lowest;         // of those: the first in the list, and the lowest id
    bool has_ended;                // a later piece has one of its members
} KnownPiece;

/// All zeroes but for the count is ready to use.
typedef struct {
    uint32_t body_count;      // the scene's
    KnownMember *members;     // by body; NULL until one is needed
    ARRAY(KnownPiece) slots;  // by slot - FIRST_PIECE_SLOT, which is below the body count
} KnownPieces;

void known_pieces_free(KnownPieces *pieces);

void known_pieces_set_home(KnownPieces *pieces, uint32_t id, Pose home);

/// False if the update names a slot, a body or a baseline that is not here, or more members than
/// there are bodies.
bool known_pieces_can_apply(const KnownPieces *pieces, const Update *update, int64_t tick);

/// `stamp` has what the update's states share, and `tracks` are the bodies'.
void known_pieces_apply(KnownPieces *pieces, const Update *update, ReceivedState stamp,
                        const WorldInfo *world, Track *tracks);
