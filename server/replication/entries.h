// Codes the chosen slots as the entries of an update: against which baseline, and how finely.
#pragma once

#include "server/replication/estimate.h"

/// The newest state of a slot that the client has acknowledged.
typedef struct {
    MotionState motion;  // MOTION_GONE when it has none
    uint32_t tick;       // its low bits
    uint8_t in_flight;
    // Later states that were given up, but that the client may keep all the same. KEPT_STATES
    // when it might even take one for the baseline.
    uint8_t given_up;
} Baseline;

/// How far a client has been told of a piece.
typedef struct {
    uint32_t homed_runs;  // of its members, whose homes the client has
    uint32_t told_runs;   // that were sent, and are not known to be lost
    bool has_moved;       // the client may have a state of it, or of a piece that it came from
} PieceRecord;

/// A list of so few runs is repeated whole until the piece is acknowledged. A longer one is sent in
/// as many parts as it takes, and again from any that is lost.
enum { SHORT_LIST_RUNS = 12 };

/// In one update, so that all their lists fit if they are short.
enum { MAX_PIECE_ENTRIES = MAX_MEMBER_RUNS / SHORT_LIST_RUNS };

static inline uint32_t piece_first_run_to_send(const SnapshotPiece *piece,
                                               const PieceRecord *record) {
    uint32_t count = (uint32_t)piece->runs.count;
    if (count <= SHORT_LIST_RUNS) return 0;
    return record->told_runs < count ? record->told_runs : count - 1;
}

/// Whom the entries are for.
typedef struct {
    const Baseline *baselines;  // by slot
    float threshold;            // as in Chooser
    uint32_t player;
    uint64_t first_tick;        // shots from before it are those of whoever had that player's id
    const PieceRecord *pieces;  // by index
    double bytes;               // that the entries may take
} Recipient;

/// Fills in as many entries of `update` as its count says, one for each candidate, and gives their
/// motions as the client will decode them. The first are pieces, as many as it says.
void entries_encode(const Recipient *recipient, const NetSnapshot *snapshot,
                    const Candidate *candidates, Update *update, MotionState decoded[MAX_ENTRIES]);
