#include "server/replication/piece_ledger.h"

#include "common/base/memory.h"

static const MotionState NOTHING = {.mode = MOTION_GONE};

void piece_ledger_create(PieceLedger *ledger, const NetSnapshot *snapshot) {
    *ledger = (PieceLedger){0};
    if (!snapshot->pieces.members) return;
    ledger->members = memory_allocate(snapshot->world.body_count, sizeof(MemberRecord));
    ledger->pieces = memory_allocate(snapshot->world.body_count, sizeof(PieceRecord));
}

void piece_ledger_destroy(PieceLedger *ledger) {
    free(ledger->members);
    free(ledger->pieces);
}

static PieceRecord *record_of(PieceLedger *ledger, const NetSnapshot *snapshot, uint32_t slot) {
    return &ledger->pieces[slot - snapshot->pieces.first_slot];
}

// ---- Regrouping ----

/// While a body is carried, its own slot stands only for its home.
static void estimate_home(const PieceLedger *ledger, const NetSnapshot *snapshot,
                          ClientEstimate *estimate, EntityId id) {
    uint32_t slot = FIRST_BODY_SLOT + id;
    bool has_home = ledger->members[id].has_home;
    estimate_set(estimate, slot, has_home ? &snapshot->states[slot].motion : &NOTHING,
                 (uint32_t)snapshot->tick);
    estimate_rescan(estimate, slot);
}

/// For a piece whose members were in no one piece before. Unless the client draws them all at home,
/// it counts as missing.
static void gather(PieceLedger *ledger, const NetSnapshot *snapshot, ClientEstimate *estimate,
                   const Handover *handover) {
    const SnapshotPiece *piece = snapshot_piece(snapshot, handover->to);
    bool is_at_home = handover->is_from_home;
    for (size_t i = 0; i < piece->runs.count; i++) {
        for (EntityId id = piece->runs.items[i].first; id <= piece->runs.items[i].last; id++) {
            is_at_home &= ledger->members[id].has_home
                          && estimate_is_sure_of_rest(estimate, FIRST_BODY_SLOT + id);
            estimate_home(ledger, snapshot, estimate, id);
        }
    }
    MotionState rest = {{piece->pivot, quat_identity()}, .mode = MOTION_RESTING};
    estimate_set(estimate, handover->to, is_at_home ? &rest : &NOTHING,
                 (uint32_t)snapshot->tick - HISTORY);
    estimate_rescan(estimate, handover->to);
    *record_of(ledger, snapshot, handover->to) =
        (PieceRecord){.has_moved = !handover->is_from_home};
}

static void hand_over(PieceLedger *ledger, const NetSnapshot *snapshot, ClientEstimate *estimate,
                      const Handover *handover, Baseline *baseline) {
    bool has_moved = record_of(ledger, snapshot, handover->from)->has_moved;
    estimate_inherit(estimate, handover);
    if (snapshot_is_piece(snapshot, handover->to)) {
        *record_of(ledger, snapshot, handover->to) = (PieceRecord){.has_moved = has_moved};
    } else if (has_moved) {
        ledger->members[handover->to - FIRST_BODY_SLOT].carried_until = snapshot->tick;
        baseline->given_up = KEPT_STATES;
        // No delta will be coded against it, but the estimate falls back on it after a loss.
        if (baseline->motion.mode != MOTION_GONE)
            baseline->motion = estimate_motion(estimate, handover->to, &baseline->tick);
    }
}

void piece_ledger_follow(PieceLedger *ledger, const NetSnapshot *snapshot, ClientEstimate *estimate,
                         Baseline *baselines) {
    const PieceSnapshot *pieces = &snapshot->pieces;
    for (size_t i = 0; i < pieces->handovers.count; i++) {
        const Handover *handover = &pieces->handovers.items[i];
        if (handover->from == NO_SLOT)
            gather(ledger, snapshot, estimate, handover);
        else
            hand_over(ledger, snapshot, estimate, handover, &baselines[handover->to]);
    }
    for (size_t i = 0; i < pieces->ended.count; i++) {
        uint32_t slot = pieces->ended.items[i];
        baselines[slot] = (Baseline){.in_flight = baselines[slot].in_flight};
        estimate_set(estimate, slot, &NOTHING, 0);
    }
    for (size_t i = 0; i < pieces->anchored.count; i++)
        estimate_mark_uncertain(estimate, FIRST_BODY_SLOT + pieces->anchored.items[i]);
}

// ---- Sending ----

static bool has_all_homes(const PieceLedger *ledger, const SnapshotPiece *piece,
                          PieceRecord *record) {
    for (; record->homed_runs < piece->runs.count; record->homed_runs++) {
        MemberRun run = piece->runs.items[record->homed_runs];
        for (EntityId id = run.first; id <= run.last; id++)
            if (!ledger->members[id].has_home) return false;
    }
    return true;
}

void piece_ledger_filter(PieceLedger *ledger, const NetSnapshot *snapshot, Candidates *candidates) {
    size_t kept = candidates_before_pieces(candidates, snapshot);
    for (size_t i = kept; i < candidates->count; i++) {
        uint32_t slot = candidates->items[i].slot;
        if (has_all_homes(ledger, snapshot_piece(snapshot, slot),
                          record_of(ledger, snapshot, slot)))
            candidates->items[kept++] = candidates->items[i];
    }
    candidates->count = kept;
}

/// A piece is of no use to the client until it has every member.
static void want_the_rest(const PieceRecord *record, const NetSnapshot *snapshot,
                          ClientEstimate *estimate, uint32_t slot) {
    if (record->told_runs == snapshot_piece(snapshot, slot)->runs.count) return;
    estimate_set(estimate, slot, &NOTHING, 0);
    estimate_rescan(estimate, slot);
}

void piece_ledger_note_sent(PieceLedger *ledger, const NetSnapshot *snapshot,
                            ClientEstimate *estimate, const Entry *entry, SentMotion *sent) {
    const SnapshotPiece *piece = snapshot_piece(snapshot, sent->slot);
    PieceRecord *record = record_of(ledger, snapshot, sent->slot);
    record->has_moved = true;
    if (entry->kind != ENTRY_INTRODUCTION) return;
    uint32_t first = piece_first_run_to_send(piece, record);
    record->told_runs = first + entry->piece.run_count;
    // Each introduction has the whole of a short list, so any that arrives will do.
    if (piece->runs.count > SHORT_LIST_RUNS) sent->first_run = (uint16_t)first;
    want_the_rest(record, snapshot, estimate, sent->slot);
}

// ---- Learning what arrived ----

void piece_ledger_resolve(PieceLedger *ledger, const NetSnapshot *snapshot,
                          ClientEstimate *estimate, const SentUpdate *update,
                          const SentMotion *sent, Baseline *baseline) {
    bool has_arrived = update->delivery == DELIVERY_ARRIVED;
    if (snapshot_is_piece(snapshot, sent->slot)) {
        PieceRecord *record = record_of(ledger, snapshot, sent->slot);
        if (has_arrived) return;
        if (sent->first_run < record->told_runs) record->told_runs = sent->first_run;
        want_the_rest(record, snapshot, estimate, sent->slot);
        return;
    }
    EntityId id = sent->slot - FIRST_BODY_SLOT;
    if (id >= snapshot->world.body_count) return;
    ledger->members[id].has_home |= has_arrived && sent->home != HOME_NONE;
    if (update->tick < ledger->members[id].carried_until) baseline->given_up = KEPT_STATES;
    uint32_t carrier = snapshot->pieces.members[id].carrier;
    if (has_arrived || carrier == NO_SLOT) return;
    if (baseline->in_flight == 0) estimate_home(ledger, snapshot, estimate, id);
    estimate_mark_uncertain(estimate, carrier);
}
