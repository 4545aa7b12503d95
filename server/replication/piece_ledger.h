// What one client has been told of homes and of pieces' members, and what its estimate makes of a
// piece that splits.
#pragma once

#include "server/replication/entries.h"
#include "server/replication/sent_log.h"

typedef struct {
    bool has_home;  // as the client has acknowledged
    uint64_t
        carried_until;  // a piece's states may have pushed older ones out of the client's track
} MemberRecord;

/// All zeroes in a world with no bonds.
typedef struct {
    MemberRecord *members;  // by body
    PieceRecord *pieces;    // by index
} PieceLedger;

void piece_ledger_create(PieceLedger *ledger, const NetSnapshot *snapshot);
void piece_ledger_destroy(PieceLedger *ledger);

/// Call it on every tick, once the snapshot is up to date.
void piece_ledger_follow(PieceLedger *ledger, const NetSnapshot *snapshot, ClientEstimate *estimate,
                         Baseline *baselines);

/// Drops the pieces of whose members the client may lack a home. The candidates rise by slot.
void piece_ledger_filter(PieceLedger *ledger, const NetSnapshot *snapshot, Candidates *candidates);

/// For a piece's entry, once the estimate has it. Fills in the run of `sent`.
void piece_ledger_note_sent(PieceLedger *ledger, const NetSnapshot *snapshot,
                            ClientEstimate *estimate, const Entry *entry, SentMotion *sent);

/// For any entry of `update`, once its baseline and the estimate have followed its fate.
void piece_ledger_resolve(PieceLedger *ledger, const NetSnapshot *snapshot,
                          ClientEstimate *estimate, const SentUpdate *update,
                          const SentMotion *sent, Baseline *baseline);
