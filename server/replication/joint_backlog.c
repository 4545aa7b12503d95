#include "server/replication/joint_backlog.h"

#include "common/base/memory.h"

/// Bounds the work of one choice, while many joints wait for their bodies.
enum { MAX_EXAMINED = 4096 };

void joint_backlog_create(JointBacklog *backlog, const JointSnapshot *joints) {
    *backlog = (JointBacklog){.owed = memory_allocate(joints->word_count, sizeof(uint64_t))};
    for (uint32_t word = 0; word < joints->word_count; word++) {
        backlog->owed[word] = joints->whole[word];
        backlog->owed_count += (uint32_t)__builtin_popcountll(joints->whole[word]);
    }
}

void joint_backlog_destroy(JointBacklog *backlog) {
    free(backlog->owed);
}

static uint64_t bit_of(JointId id) {
    return UINT64_C(1) << id % JOINT_WORD_BITS;
}

void joint_backlog_add(JointBacklog *backlog, const JointIds *ids) {
    for (size_t i = 0; i < ids->count; i++) {
        uint64_t *word = &backlog->owed[ids->items[i] / JOINT_WORD_BITS];
        backlog->owed_count += !(*word & bit_of(ids->items[i]));
        *word |= bit_of(ids->items[i]);
    }
}

static bool is_of_use(const JointEntry *entry, const ClientEstimate *estimate) {
    return entry->news != JOINT_NEWS_WHOLE
           || (estimate_has(estimate, FIRST_BODY_SLOT + entry->body)
               && estimate_has(estimate,
                               FIRST_BODY_SLOT + entry->body - (uint32_t)entry->form.span));
}

static void choose_among(uint64_t bits, uint32_t word, const NetSnapshot *snapshot,
                         const ClientEstimate *estimate, Update *update) {
    for (; bits != 0 && update->joint_count < MAX_JOINT_ENTRIES; bits &= bits - 1) {
        JointId id = word * JOINT_WORD_BITS + (uint32_t)__builtin_ctzll(bits);
        if (is_of_use(&snapshot->joints.items[id].entry, estimate))
            update->joints[update->joint_count++] =
                joint_snapshot_entry(&snapshot->joints, id, snapshot->tick);
    }
}

void joint_backlog_choose(JointBacklog *backlog, const NetSnapshot *snapshot,
                          const ClientEstimate *estimate, Update *update) {
    const JointSnapshot *joints = &snapshot->joints;
    update->joint_count = 0;
    if (backlog->owed_count == 0) return;
    for (uint32_t word = 0; word < joints->word_count; word++)
        choose_among(backlog->owed[word] & ~joints->whole[word], word, snapshot, estimate, update);

    uint32_t word = backlog->next_word, examined = 0, ended = update->joint_count;
    for (uint32_t left = joints->word_count;
         left > 0 && examined < MAX_EXAMINED && update->joint_count < MAX_JOINT_ENTRIES; left--) {
        uint64_t bits = backlog->owed[word] & joints->whole[word];
        examined += (uint32_t)__builtin_popcountll(bits);
        choose_among(bits, word, snapshot, estimate, update);
        if (++word == joints->word_count) word = 0;
        // It stays at the first that was chosen, since the update may not hold them all.
        if (update->joint_count == ended) backlog->next_word = word;
    }
}

void joint_backlog_note_sent(JointBacklog *backlog, const Update *update, JointIds *sent) {
    for (uint32_t i = 0; i < update->joint_count; i++) {
        JointId id = update->joints[i].id;
        backlog->owed[id / JOINT_WORD_BITS] &= ~bit_of(id);
        array_push(sent, id);
    }
    backlog->owed_count -= update->joint_count;
}
