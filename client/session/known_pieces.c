#include "client/session/known_pieces.h"

#include "common/base/memory.h"

void known_pieces_free(KnownPieces *pieces) {
    free(pieces->members);
    array_free(&pieces->slots);
}

static KnownMember *members_of(KnownPieces *pieces) {
    if (!pieces->members)
        pieces->members = memory_allocate(pieces->body_count, sizeof(KnownMember));
    return pieces->members;
}

void known_pieces_set_home(KnownPieces *pieces, uint32_t id, Pose home) {
    KnownMember *member = &members_of(pieces)[id];
    member->has_home = true;
    member->home = home;
}

// ---- Checking ----

static bool is_introduced(const KnownPiece *piece) {
    return piece->form.member_count > 0;
}

static bool can_decode(const KnownPieces *pieces, const Entry *entry, int64_t tick,
                       int64_t baseline_tick) {
    uint32_t index = entry->slot - FIRST_PIECE_SLOT;
    if (index >= pieces->slots.count || !is_introduced(&pieces->slots.items[index])) return false;
    const KnownPiece *piece = &pieces->slots.items[index];
    return entry->kind == ENTRY_ABSOLUTE || tick < piece->first_tick
           || track_baseline(&piece->track, baseline_tick);
}

bool known_pieces_can_apply(const KnownPieces *pieces, const Update *update, int64_t tick) {
    for (const Entry *entry = update->entries; entry < update->entries + update->piece_count;
         entry++)
        if (entry->slot - FIRST_PIECE_SLOT >= pieces->body_count
            || (entry->kind != ENTRY_INTRODUCTION
                && !can_decode(pieces, entry, tick, tick - update->baseline_age)))
            return false;
    uint32_t named = 0;
    for (const MemberRun *run = update->runs; run < update->runs + update->run_count; run++) {
        named += 1U + run->last - run->first;
        if (run->last >= pieces->body_count || named > pieces->body_count) return false;
    }
    return true;
}

// ---- Membership ----

static void end_piece(KnownPieces *pieces, KnownPiece *piece) {
    for (uint32_t id = piece->head; piece->listed > 0; piece->listed--) {
        pieces->members[id].piece = 0;
        id = pieces->members[id].next;
    }
    piece->has_ended = true;
}

/// Of two pieces that claim a body, the one that was heard of last is the later.
static void list_member(KnownPieces *pieces, uint32_t index, uint32_t id) {
    KnownPiece *piece = &pieces->slots.items[index];
    KnownMember *member = &members_of(pieces)[id];
    if (member->piece == index + 1) return;
    if (member->piece != 0) {
        KnownPiece *rival = &pieces->slots.items[member->piece - 1];
        end_piece(pieces, rival->heard_at < piece->heard_at ? rival : piece);
        if (piece->has_ended) return;
    }
    member->piece = index + 1;
    member->next = piece->head;
    piece->head = id;
    if (piece->listed++ == 0 || id < piece->lowest) piece->lowest = id;
}

static void list_members(KnownPieces *pieces, uint32_t index, const MemberRun *runs,
                         uint32_t count) {
    const KnownPiece *piece = &pieces->slots.items[index];
    for (const MemberRun *run = runs; run < runs + count; run++)
        for (uint32_t id = run->first; id <= run->last && !piece->has_ended; id++)
            list_member(pieces, index, id);
}

/// Returns false for an earlier occupant of the slot.
static bool introduce(KnownPieces *pieces, KnownPiece *piece, const PieceOrigin *origin,
                      int64_t tick, const WorldInfo *world) {
    uint32_t birth = ((uint32_t)tick - origin->age) % PIECE_AGE_PERIOD;
    if (is_introduced(piece) && birth == piece->birth) {
        if (tick < piece->first_tick) piece->first_tick = tick;
        return true;
    }
    if (is_introduced(piece) && tick <= piece->heard_at) return false;
    end_piece(pieces, piece);
    *piece = (KnownPiece){.track.traits = traits_of_piece(&origin->form, world),
                          .form = origin->form,
                          .birth = birth,
                          .first_tick = tick,
                          .heard_at = tick};
    return true;
}

// ---- Motion ----

static bool is_complete(const KnownPiece *piece) {
    return piece->listed == piece->form.member_count;
}

static void carry_members(const KnownPieces *pieces, const KnownPiece *piece,
                          const ReceivedState *state, Track *tracks) {
    const KnownMember *members = pieces->members;
    Vec3 pivot = piece_pivot(&piece->form, members[piece->lowest].home.position);
    ReceivedState carried = *state;
    carried.bonding = BONDING_CARRIED;
    carried.scale = (uint8_t)piece->form.scale;
    for (uint32_t id = piece->head, left = piece->listed; left > 0; left--, id = members[id].next) {
        if (!members[id].has_home) continue;
        Pose inside = piece_member_pose(pivot, members[id].home);
        carried.motion.pose.orientation =
            quat_mul(state->motion.pose.orientation, inside.orientation);
        carried.arm = quat_unrotate(inside.orientation, inside.position);
        track_add(&tracks[id], &carried);
    }
}

static void decode(const KnownPiece *piece, const Entry *entry, uint32_t baseline_age,
                   ReceivedState *state) {
    Coding coding = {(MotionCode *)&entry->code, &piece->track.traits, .is_piece = true};
    if (entry->kind == ENTRY_DELTA) {
        const ReceivedState *baseline = track_baseline(&piece->track, state->tick - baseline_age);
        coding.baseline = &baseline->motion;
        coding.age = (uint32_t)(state->tick - baseline->tick);
    }
    motions_decode(&coding, 1, &state->motion);
    state->is_final = motion_code_is_final(&entry->code);
}

void known_pieces_apply(KnownPieces *pieces, const Update *update, ReceivedState stamp,
                        const WorldInfo *world, Track *tracks) {
    for (const Entry *entry = update->entries; entry < update->entries + update->piece_count;
         entry++) {
        uint32_t index = entry->slot - FIRST_PIECE_SLOT;
        if (index >= pieces->slots.count) array_resize(&pieces->slots, index + 1);
        KnownPiece *piece = &pieces->slots.items[index];
        bool introduces = entry->kind == ENTRY_INTRODUCTION;
        if (introduces ? !introduce(pieces, piece, &entry->piece, stamp.tick, world)
                       : stamp.tick < piece->first_tick)
            continue;
        if (stamp.tick > piece->heard_at) piece->heard_at = stamp.tick;
        decode(piece, entry, update->baseline_age, &stamp);
        track_add(&piece->track, &stamp);

        bool was_complete = is_complete(piece);
        if (introduces)
            list_members(pieces, index, update->runs + entry->piece.first_run,
                         entry->piece.run_count);
        if (!is_complete(piece)) continue;
        // A newer state may have overtaken the last of the members.
        ReceivedState state = was_complete ? stamp : *track_state(&piece->track, 0);
        state.headroom = stamp.headroom + (float)(state.tick - stamp.tick);
        carry_members(pieces, piece, &state, tracks);
    }
}
