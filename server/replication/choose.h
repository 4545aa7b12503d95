// Chooses what goes into a client's next updates: the slots that it draws most wrongly, as many as
// its bandwidth pays for.
#pragma once

#include "server/replication/piece_ledger.h"

/// What the last choices for one client have shown.
typedef struct {
    float threshold;       // the priority that it has lately taken to be sent
    float entry_bits;      // the recent mean
    double introductions;  // of bodies, that the overdue slots' share has yet to pay for
} Chooser;

/// About what an update costs before its entries, with every header.
enum { UPDATE_HEADER_BYTES = MESSAGE_OVERHEAD_BYTES + 13 };

/// Replaces `chosen` with what `budget` bytes are best spent on: the pieces and then the rest,
/// each in order of slot.
void choose_slots(Chooser *chooser, ClientEstimate *estimate, PieceLedger *ledger,
                  const NetSnapshot *snapshot, const ClientCamera *camera, double budget,
                  Candidates *chosen);

/// Learns what entries cost, from an update that took `bytes` with every header.
void chooser_note_sent(Chooser *chooser, const Update *update, double bytes);

/// Keeps the `wanted` candidates of highest priority, to within a sixteenth, in the order that they
/// had. It does not sort, and so takes time in proportion to their number. Returns the priority
/// that it took to be kept, or 0 if all were.
float candidates_keep_best(Candidates *candidates, size_t wanted);
