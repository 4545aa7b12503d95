#include "server/replication/entries.h"

#include <string.h>

#include "common/base/prefetch.h"

#define STEP_PER_ERROR 0.62f  // a code's step, against the least error that is worth sending
#define MAX_THRESHOLD 0.025f  // rad, as far as steps go: about 23 pixels

/// An entry keeps the level of the one before, which saves bits, if its step is off by no more.
#define LEVEL_SLACK 1.19f

#define MOVING_PLAYER_SHARE 0.7f  // of its error, for a step: it will soon be off again

enum { STILL_LEVEL = 3 };  // at which 7 cm/s counts as rest

enum { PIECE_ENTRY_BITS = 320 };  // about the most, with one run

static EntryKind entry_kind(const Baseline *baseline, uint32_t slot, const MotionCode *code) {
    if (code->mode == MOTION_GONE) return ENTRY_ABSOLUTE;
    if (baseline->motion.mode == MOTION_GONE)
        return slot_is_player(slot) ? ENTRY_ABSOLUTE : ENTRY_INTRODUCTION;
    // A client that rounds differently drifts over a chain of deltas, so a final pose ends the
    // chain.
    bool is_final = motion_code_is_final(code);
    bool may_lack_baseline = baseline->given_up + baseline->in_flight >= KEPT_STATES;
    return (is_final | may_lack_baseline) ? ENTRY_ABSOLUTE : ENTRY_DELTA;
}

static bool has_long_rested(const NetSnapshot *snapshot, uint32_t slot) {
    return snapshot->states[slot].motion.mode == MOTION_RESTING
           && snapshot_ticks_unchanged(snapshot, slot) >= OVERDUE_TICKS;
}

/// There is no point in being much more exact than the errors that go unsent. But a body that has
/// long rested, or a new one that is all but still, would only have to be sent again.
static uint32_t level_for(const Recipient *recipient, const NetSnapshot *snapshot,
                          const Candidate *candidate, uint32_t last_level) {
    const SlotState *state = &snapshot->states[candidate->slot];
    if (snapshot_is_bonded(snapshot, candidate->slot - FIRST_BODY_SLOT)) return 0;
    if (recipient->threshold <= SATURATED_THRESHOLD && has_long_rested(snapshot, candidate->slot))
        return 0;
    if (recipient->baselines[candidate->slot].motion.mode == MOTION_GONE
        && motion_mode_at_level(&state->motion, &state->traits, STILL_LEVEL) == MOTION_RESTING)
        return 0;
    float share =
        float_min(float_min(recipient->threshold, MAX_THRESHOLD) / candidate->priority, 1);
    if (slot_is_player(candidate->slot) && state->motion.mode != MOTION_RESTING)
        share = MOVING_PLAYER_SHARE;
    float step = STEP_PER_ERROR * share * candidate->error, last = step_of(last_level);
    bool keeps_level = (last < LEVEL_SLACK * step) & (step < 2 * LEVEL_SLACK * last);
    return keeps_level ? last_level : level_for_step(step);
}

static void introduce(const Recipient *recipient, const NetSnapshot *snapshot, Entry *entry) {
    if (slot_is_body(entry->slot)) {
        entry->desc = snapshot->shapes[entry->slot - FIRST_BODY_SLOT];
        return;
    }
    const SlotShot *shot = &snapshot->shots[entry->slot - FIRST_SHOT_SLOT];
    const Firing *firing = &shot->shot.firing;
    bool is_own = firing->owner == recipient->player && shot->birth_tick >= recipient->first_tick;
    uint64_t age = snapshot->tick - shot->birth_tick;
    entry->shot = (ShotOrigin){firing->type, age < MAX_AGE_TICKS ? (uint32_t)age : MAX_AGE_TICKS,
                               is_own, (uint16_t)firing->fire_id};
}

static uint32_t small_bits(uint32_t value, uint32_t order) {
    return 2 * (31 - (uint32_t)__builtin_clz((value >> order) + 1)) + 1 + order;
}

/// Takes as many of the runs as `bits` pay for, and at least a short list.
static void introduce_piece(const NetSnapshot *snapshot, const PieceRecord *record, Entry *entry,
                            Update *update, double *bits) {
    const SnapshotPiece *piece = snapshot_piece(snapshot, entry->slot);
    const MemberRun *runs = piece->runs.items;
    // The pieces after this one must each have room for a short list.
    uint32_t later = update->piece_count - 1 - (uint32_t)(entry - update->entries);
    uint32_t room = MAX_MEMBER_RUNS - update->run_count - SHORT_LIST_RUNS * later;
    uint32_t first = piece_first_run_to_send(piece, record), count = 1;
    for (; first + count < piece->runs.count && count < room; count++) {
        const MemberRun *run = &runs[first + count];
        *bits -= small_bits(run->first - run[-1].last - 2U, RUN_GAP_ORDER)
                 + small_bits((uint32_t)(run->last - run->first), 0);
        if (*bits < 0 && count >= SHORT_LIST_RUNS) break;
    }
    entry->piece = (PieceOrigin){(uint32_t)((snapshot->tick - piece->since) % PIECE_AGE_PERIOD),
                                 piece->form, update->run_count, count};
    memcpy(update->runs + update->run_count, runs + first, count * sizeof *runs);
    update->run_count += count;
}

/// Adds the members that the client lacks, and gives each entry the slot that messages know.
static void finish_pieces(const Recipient *recipient, const NetSnapshot *snapshot, Update *update) {
    double bits = 8 * recipient->bytes;
    for (Entry *entry = update->entries; entry < update->entries + update->piece_count; entry++) {
        uint32_t index = entry->slot - snapshot->pieces.first_slot;
        bits -= entry == update->entries ? PIECE_ENTRY_BITS : PIECE_ENTRY_BITS / 2;
        if (entry->kind == ENTRY_INTRODUCTION)
            introduce_piece(snapshot, &recipient->pieces[index], entry, update, &bits);
        entry->slot = FIRST_PIECE_SLOT + index;
    }
}

static Coding prepare(const Recipient *recipient, const NetSnapshot *snapshot, uint32_t level,
                      Entry *entry) {
    const SlotState *state = &snapshot->states[entry->slot];
    const Baseline *baseline = &recipient->baselines[entry->slot];
    entry->code.level = level;
    entry->code.mode = motion_mode_at_level(&state->motion, &state->traits, level);
    entry->kind = entry_kind(baseline, entry->slot, &entry->code);
    bool is_piece = snapshot_is_piece(snapshot, entry->slot);
    if (is_piece
        && recipient->pieces[entry->slot - snapshot->pieces.first_slot].told_runs
               < snapshot_piece(snapshot, entry->slot)->runs.count)
        entry->kind = ENTRY_INTRODUCTION;
    return (Coding){&entry->code,
                    &state->traits,
                    entry->kind == ENTRY_DELTA ? &baseline->motion : NULL,
                    (uint32_t)snapshot->tick - baseline->tick,
                    is_piece,
                    &state->motion};
}

void entries_encode(const Recipient *recipient, const NetSnapshot *snapshot,
                    const Candidate *candidates, Update *update, MotionState decoded[MAX_ENTRIES]) {
    uint32_t count = update->entry_count;
    if (count == 0) return;
    for (uint32_t i = 0; i < count; i++) {
        prefetch(&recipient->baselines[candidates[i].slot], sizeof(Baseline));
        prefetch(&snapshot->states[candidates[i].slot], sizeof(SlotState));
    }
    Coding codings[MAX_ENTRIES];
    for (uint32_t i = 0, level = 0; i < count; i++) {
        Entry *entry = &update->entries[i];
        entry->slot = candidates[i].slot;
        level = level_for(recipient, snapshot, &candidates[i], level);
        codings[i] = prepare(recipient, snapshot, level, entry);
        entry->home = snapshot_home_kind(snapshot, entry->slot - FIRST_BODY_SLOT);
        if (entry->kind == ENTRY_INTRODUCTION && i >= update->piece_count)
            introduce(recipient, snapshot, entry);
    }
    motions_encode(codings, count, decoded);
    finish_pieces(recipient, snapshot, update);
}
