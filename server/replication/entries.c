#include "server/replication/entries.h"

#include "common/base/prefetch.h"

#define STEP_PER_ERROR 1.1f   // a code's step, against the least error that is worth sending
#define MAX_THRESHOLD 0.012f  // rad, as far as steps go: about 11 pixels

#define MOVING_PLAYER_SHARE 0.4f  // of its error, for a step: it will soon be off again

enum { STILL_LEVEL = 3 };  // at which 7 cm/s counts as rest

static EntryKind entry_kind(const Baseline *baseline, uint32_t slot, const MotionCode *code) {
    if (code->mode == MOTION_GONE) return ENTRY_WHOLE;
    if (baseline->motion.mode == MOTION_GONE)
        return slot_is_player(slot) ? ENTRY_WHOLE : ENTRY_INTRODUCTION;
    // A client that rounds differently drifts over a chain of deltas, so a final pose ends the
    // chain.
    bool is_final = (code->mode == MOTION_RESTING) & (code->level == 0);
    bool may_lack_baseline = baseline->given_up + baseline->in_flight >= KEPT_STATES;
    return (is_final | may_lack_baseline) ? ENTRY_WHOLE : ENTRY_DELTA;
}

static bool has_long_rested(const Mirror *mirror, uint32_t slot) {
    return mirror->truths[slot].motion.mode == MOTION_RESTING
           && (uint32_t)mirror->tick - mirror->blocks[slot / LANES].changed[slot % LANES]
                  >= OVERDUE_TICKS;
}

/// There is no point in being much more exact than the errors that go unsent. But a body that has
/// long rested, or a new one that is all but still, would only have to be sent again.
static uint32_t level_for(const Stream *stream, const Mirror *mirror, const Candidate *candidate) {
    const Truth *truth = &mirror->truths[candidate->slot];
    if (stream->threshold <= STRAINED_THRESHOLD && has_long_rested(mirror, candidate->slot))
        return 0;
    if (stream->baselines[candidate->slot].motion.mode == MOTION_GONE
        && motion_mode_at_level(&truth->motion, &truth->traits, STILL_LEVEL) == MOTION_RESTING)
        return 0;
    float share = float_min(float_min(stream->threshold, MAX_THRESHOLD) / candidate->priority, 1);
    if (slot_is_player(candidate->slot) && truth->motion.mode != MOTION_RESTING)
        share = MOVING_PLAYER_SHARE;
    return level_for_step(STEP_PER_ERROR * share * candidate->error);
}

static void introduce(const Stream *stream, const Mirror *mirror, Entry *entry) {
    if (slot_is_body(entry->slot)) {
        entry->desc = mirror->looks[entry->slot - FIRST_BODY_SLOT];
        return;
    }
    const ShotSlot *home = &mirror->shots[entry->slot - FIRST_SHOT_SLOT];
    const Firing *firing = &home->shot.firing;
    bool is_own = firing->owner == stream->player && home->birth_tick >= stream->first_tick;
    entry->shot = (ShotOrigin){firing->type, mirror_age_of(mirror, home->birth_tick), is_own,
                               (uint16_t)firing->fire_id};
}

static Coding prepare(const Stream *stream, const Mirror *mirror, uint32_t level, Entry *entry) {
    const Truth *truth = &mirror->truths[entry->slot];
    const Baseline *baseline = &stream->baselines[entry->slot];
    entry->code.level = level;
    entry->code.mode = motion_mode_at_level(&truth->motion, &truth->traits, level);
    entry->kind = entry_kind(baseline, entry->slot, &entry->code);
    return (Coding){&entry->code, &truth->traits,
                    entry->kind == ENTRY_DELTA ? &baseline->motion : NULL,
                    (uint32_t)mirror->tick - baseline->tick, &truth->motion};
}

/// A coarse code is a gamble, which is lost when its rounding leaves much of the error.
static bool is_too_coarse(const Mirror *mirror, const Candidate *candidate,
                          const MotionState *decoded) {
    const Truth *truth = &mirror->truths[candidate->slot];
    return pose_error(truth->motion.pose, decoded->pose, truth->traits.reach)
           > 0.5f * candidate->error;
}

static void refine(const Stream *stream, const Mirror *mirror, const Candidate *candidates,
                   Update *update, MotionState decoded[MAX_ENTRIES]) {
    uint16_t places[MAX_ENTRIES] = {0};
    size_t count = 0;
    for (uint32_t i = 0; i < update->entry_count; i++) {
        places[count] = (uint16_t)i;
        count += (size_t)is_too_coarse(mirror, &candidates[i], &decoded[i])
                 & (update->entries[i].code.level > 0);
    }
    if (count == 0) return;

    Coding codings[MAX_ENTRIES];
    MotionState finer[MAX_ENTRIES];
    for (size_t n = 0; n < count; n++) {
        Entry *entry = &update->entries[places[n]];
        uint32_t level = entry->code.level;
        codings[n] = prepare(stream, mirror, level > 0 ? level - 1 : 0, entry);
    }
    motions_encode(codings, count, finer);
    for (size_t n = 0; n < count; n++) decoded[places[n]] = finer[n];
}

void entries_code(const Stream *stream, const Mirror *mirror, const Candidate *candidates,
                  Update *update, MotionState decoded[MAX_ENTRIES]) {
    uint32_t count = update->entry_count;
    if (count == 0) return;
    for (uint32_t i = 0; i < count; i++) {
        prefetch(&stream->baselines[candidates[i].slot], sizeof(Baseline));
        prefetch(&mirror->truths[candidates[i].slot], sizeof(Truth));
    }
    Coding codings[MAX_ENTRIES];
    for (uint32_t i = 0; i < count; i++) {
        Entry *entry = &update->entries[i];
        entry->slot = candidates[i].slot;
        codings[i] = prepare(stream, mirror, level_for(stream, mirror, &candidates[i]), entry);
        if (entry->kind == ENTRY_INTRODUCTION) introduce(stream, mirror, entry);
    }
    motions_encode(codings, count, decoded);
    refine(stream, mirror, candidates, update, decoded);
}
