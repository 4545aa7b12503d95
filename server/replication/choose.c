#include "server/replication/choose.h"

#include <string.h>

#define UTILISATION 0.94  // of the budget, to plan for; what is left over is kept for the next time
#define OVERDUE_SHARE 0.5  // of that, which overdue slots are sure of

enum { FINAL_ENTRY_BYTES = 12 };  // about: a whole pose at the finest level

/// How many entries to plan for, in the updates that `bytes` can pay for.
static size_t entries_for(const Chooser *chooser, double bytes) {
    double updates = ceil(bytes / (MAX_MESSAGE_BYTES + MESSAGE_OVERHEAD_BYTES + 64));
    return (size_t)fmax(8 * (bytes - UPDATE_HEADER_BYTES * updates) / (double)chooser->entry_bits,
                        1);
}

/// Introductions count towards the share of this send and the next few, so that a new client still
/// gets the nearest bodies first.
static int take_overdue_share(Chooser *chooser, double bytes) {
    double share = OVERDUE_SHARE * bytes / FINAL_ENTRY_BYTES, owed = chooser->introductions;
    chooser->introductions = fmin(fmax(owed - share, 0), 4 * share);
    return (int)(share - owed);
}

static void put_pieces_first(Candidates *chosen, const NetSnapshot *snapshot) {
    size_t count = chosen->count, pieces = count - candidates_before_pieces(chosen, snapshot);
    if (pieces == 0) return;
    array_reserve(chosen, count + pieces);
    memmove(chosen->items + pieces, chosen->items, count * sizeof(Candidate));
    memcpy(chosen->items, chosen->items + count, pieces * sizeof(Candidate));
}

void choose_slots(Chooser *chooser, ClientEstimate *estimate, PieceLedger *ledger,
                  const NetSnapshot *snapshot, const ClientCamera *camera, double budget,
                  Candidates *chosen) {
    double bytes = UTILISATION * budget;
    estimate_promote(estimate, snapshot, take_overdue_share(chooser, bytes));
    estimate_scan(estimate, snapshot, camera, chooser->threshold, chosen);
    piece_ledger_filter(ledger, snapshot, chosen);
    // The cut must fall below the promoted, or the threshold would follow it up there.
    size_t promoted = 0, wanted = entries_for(chooser, bytes);
    for (size_t i = 0; i < chosen->count; i++)
        promoted += chosen->items[i].priority == PROMOTED_PRIORITY;
    float cut = candidates_keep_best(chosen, wanted > promoted ? wanted : promoted + 1);
    chooser->threshold += 0.25f * (cut - chooser->threshold);
    if (chooser->threshold < 1e-7f) chooser->threshold = 0;
    put_pieces_first(chosen, snapshot);
}

void chooser_note_sent(Chooser *chooser, const Update *update, double bytes) {
    uint32_t introductions = 0;
    for (const Entry *entry = update->entries + update->piece_count;
         entry < update->entries + update->entry_count; entry++)
        introductions += slot_is_body(entry->slot) & (entry->kind == ENTRY_INTRODUCTION);
    chooser->introductions += introductions;
    if (update->entry_count < 8) return;
    float bits = 8 * (float)(bytes - UPDATE_HEADER_BYTES) / (float)update->entry_count;
    chooser->entry_bits += 0.5f * (bits - chooser->entry_bits);
}

// ---- Keeping the best, by a histogram ----

// A float's top bits are its logarithm, near enough. The bins span 2^-20 to 2^12, 16 to an
// octave.
enum { BIN_SHIFT = 19, LOWEST_BIN = (127 - 20) << 4, BIN_COUNT = 32 << 4 };

static uint32_t bin_of(float priority) {
    int32_t bits;
    memcpy(&bits, &priority, sizeof bits);
    int32_t bin = (bits >> BIN_SHIFT) - LOWEST_BIN;
    if (bin < 0) return 0;
    return bin < BIN_COUNT ? (uint32_t)bin : BIN_COUNT - 1;
}

static float priority_of(uint32_t bin) {
    uint32_t bits = (bin + LOWEST_BIN) << BIN_SHIFT;
    float priority;
    memcpy(&priority, &bits, sizeof priority);
    return priority;
}

float candidates_keep_best(Candidates *candidates, size_t wanted) {
    if (candidates->count <= wanted) return 0;
    uint32_t counts[BIN_COUNT] = {0};
    for (size_t i = 0; i < candidates->count; i++) counts[bin_of(candidates->items[i].priority)]++;

    uint32_t cut = BIN_COUNT - 1;
    size_t room_at_cut = wanted;
    while (counts[cut] <= room_at_cut) room_at_cut -= counts[cut--];

    Candidate *items = candidates->items;
    size_t kept = 0;
    for (size_t i = 0, count = candidates->count; i < count; i++) {
        Candidate candidate = items[i];
        uint32_t bin = bin_of(candidate.priority);
        size_t is_last_in = (size_t)(bin == cut) & (size_t)(room_at_cut > 0);
        items[kept] = candidate;
        kept += (size_t)(bin > cut) + is_last_in;
        room_at_cut -= is_last_in;
    }
    candidates->count = kept;
    return priority_of(cut);
}
