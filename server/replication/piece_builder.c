#include "server/replication/piece_builder.h"

#include <topple/bonds.h>

// How far rounding may take a body from its place in a piece.
#define LINEAR_SLACK 2e-4f    // m
#define RELATIVE_SLACK 1e-6f  // of its distance from the origin
#define ANGULAR_SLACK 2e-4f   // rad

#define MAX_WEIGHT 8.0f  // of a piece's errors

void piece_builder_free(PieceBuilder *builder) {
    array_free(&builder->checks);
    array_free(&builder->touched);
    array_free(&builder->doubted);
    array_free(&builder->keys);
}

static Pose centre_of(const Game *game, const EntityState *state) {
    return entity_centre_pose(&game->entities.items[state->id], state->pose);
}

static Pose present_pose(const Game *game, EntityId id) {
    EntityState state = game_entity_state(game, id);
    return centre_of(game, &state);
}

static bool find_piece(const Game *game, EntityId id, tp_piece *piece) {
    const Entity *entity = &game->entities.items[id];
    return entity->is_alive && tp_body_get_piece(game->world, entity->body, piece);
}

void piece_builder_begin(NetSnapshot *snapshot, const Game *game) {
    for (EntityId id = 0; id < game->body_count; id++) {
        tp_piece piece;
        SnapshotMember *member = &snapshot->pieces.members[id];
        *member = (SnapshotMember){.carrier = NO_SLOT, .has_home = find_piece(game, id, &piece)};
        if (member->has_home) member->home = present_pose(game, id);
    }
}

// ---- Rigid motion ----

static bool are_together(Pose a, Pose b) {
    Quat turn = quat_mul(a.orientation, quat_conjugate(b.orientation));
    return vec3_distance(a.position, b.position)
               <= LINEAR_SLACK + RELATIVE_SLACK * vec3_length(a.position)
           && 2 * vec3_length(vec3(turn.x, turn.y, turn.z)) <= ANGULAR_SLACK;
}

/// The state of a piece with that pivot, from one of its members'.
static EntityState state_at_pivot(const NetSnapshot *snapshot, const Game *game, EntityState member,
                                  Vec3 pivot) {
    Pose home = snapshot->pieces.members[member.id].home, pose = centre_of(game, &member);
    Quat turn = quat_normalise(quat_mul(pose.orientation, quat_conjugate(home.orientation)));
    Vec3 arm = quat_rotate(turn, vec3_sub(pivot, home.position));
    member.pose = (Pose){vec3_add(pose.position, arm), turn};
    member.velocity = vec3_add(member.velocity, vec3_cross(member.angular_velocity, arm));
    return member;
}

static bool is_in_place(const NetSnapshot *snapshot, Pose piece, Vec3 pivot, EntityId id,
                        Pose pose) {
    return are_together(
        pose, pose_mul(piece, piece_member_pose(pivot, snapshot->pieces.members[id].home)));
}

/// Until the slot is set, it has been moving with the one that it parts from.
static void inherit_motion(NetSnapshot *snapshot, const Handover *handover) {
    MotionState motion = snapshot->states[handover->from].motion;
    Vec3 arm = quat_rotate(motion.pose.orientation, handover->offset.position);
    motion.pose = pose_mul(motion.pose, handover->offset);
    motion.velocity = vec3_add(motion.velocity, vec3_cross(motion.spin, arm));
    snapshot_set_motion(snapshot, handover->to, motion);
    for (size_t i = 0; i < HISTORY; i++) {
        PoseLanes *poses = snapshot->poses[i];
        Pose pose = lanes_pose(&poses[handover->from / LANES], handover->from % LANES);
        lanes_set_pose(&poses[handover->to / LANES], handover->to % LANES,
                       pose_mul(pose, handover->offset));
    }
}

// ---- One body ----

static void rest_at_home(NetSnapshot *snapshot, EntityId id) {
    snapshot_set_motion(snapshot, FIRST_BODY_SLOT + id,
                        (MotionState){snapshot->pieces.members[id].home, .mode = MOTION_RESTING});
}

static void leave_piece(NetSnapshot *snapshot, const Game *game, EntityId id) {
    SnapshotMember *member = &snapshot->pieces.members[id];
    if (member->carrier == NO_SLOT) return;
    Handover handover = {member->carrier, FIRST_BODY_SLOT + id,
                         .offset = piece_member_pose(
                             snapshot_piece(snapshot, member->carrier)->pivot, member->home)};
    array_push(&snapshot->pieces.handovers, handover);
    if (game->entities.items[id].is_alive) inherit_motion(snapshot, &handover);
    member->carrier = NO_SLOT;
}

/// For a body that no piece carries from now on.
static void set_down(NetSnapshot *snapshot, const Game *game, EntityId id, bool is_anchored) {
    SnapshotMember *member = &snapshot->pieces.members[id];
    leave_piece(snapshot, game, id);
    if (is_anchored && !member->is_anchored) {
        rest_at_home(snapshot, id);
        array_push(&snapshot->pieces.anchored, id);
    }
    member->is_anchored = is_anchored;
}

// ---- One piece ----

/// The bodies of one piece of the physics, rising by id.
typedef struct {
    const uint64_t *keys;
    uint32_t count;
} Group;

static EntityId id_in(Group group, uint32_t place) {
    return (EntityId)group.keys[place];
}

static int32_t whole_steps(float length, float step) {
    return (int32_t)lrintf(length / step);
}

/// Near the centre of mass, which flies in a parabola.
static void place_pivot(SnapshotPiece *piece, const NetSnapshot *snapshot, const Game *game,
                        Group group) {
    Vec3 first = snapshot->pieces.members[id_in(group, 0)].home.position, moment = {0};
    float mass = 0;
    for (uint32_t i = 0; i < group.count; i++) {
        EntityId id = id_in(group, i);
        Vec3 offset = vec3_sub(snapshot->pieces.members[id].home.position, first);
        moment = vec3_add_scaled(moment, offset, game->entities.items[id].mass);
        mass += game->entities.items[id].mass;
    }
    Vec3 centre = vec3_scale(moment, mass > 0 ? 1 / mass : 0);
    piece->form.pivot =
        (Steps){whole_steps(centre.x, PIVOT_STEP), whole_steps(centre.y, PIVOT_STEP),
                whole_steps(centre.z, PIVOT_STEP)};
    Steps coded = {whole_steps(first.x, FINEST_STEP), whole_steps(first.y, FINEST_STEP),
                   whole_steps(first.z, FINEST_STEP)};
    piece->pivot = piece_pivot(&piece->form, from_steps(coded, FINEST_STEP));
}

/// Sets the scale and the floor, and returns the distance from the pivot to the farthest corner.
static float measure(SnapshotPiece *piece, const NetSnapshot *snapshot, Group group) {
    float reach = 0;
    Vec3 low = {0}, high = {0};
    for (uint32_t i = 0; i < group.count; i++) {
        EntityId id = id_in(group, i);
        Vec3 offset = vec3_sub(snapshot->pieces.members[id].home.position, piece->pivot);
        Vec3 half = shape_desc_half_size(&snapshot->shapes[id]);
        float least = float_min(half.x, float_min(half.y, half.z));
        reach = float_max(reach, vec3_length(offset) + vec3_length(half));
        low = vec3_min(low, vec3_sub(offset, vec3(least, least, least)));
        high = vec3_max(high, vec3_add(offset, vec3(least, least, least)));
    }
    Vec3 size = vec3_sub(high, low);
    float floor = 0.5f * float_min(size.x, float_min(size.y, size.z));
    piece->form.floor = (uint32_t)float_min(floor / PIECE_FLOOR_STEP + 0.5f, MAX_PIECE_FLOOR);
    while (piece->form.scale < MAX_PIECE_SCALE && piece_radius(piece->form.scale) < reach)
        piece->form.scale++;
    return float_min(reach, piece_radius(MAX_PIECE_SCALE));
}

static void list_runs(SnapshotPiece *piece, Group group) {
    for (uint32_t i = 0; i < group.count; i++) {
        uint16_t id = (uint16_t)id_in(group, i);
        if (i > 0 && id == id_in(group, i - 1) + 1)
            piece->runs.items[piece->runs.count - 1].last = id;
        else
            array_push(&piece->runs, (MemberRun){id, id});
    }
}

/// The lowest that is free, which keeps the pieces in few blocks.
static uint32_t take_slot(PieceSnapshot *pieces) {
    while (pieces->first_free < pieces->items.count
           && pieces->items.items[pieces->first_free].runs.count > 0)
        pieces->first_free++;
    if (pieces->first_free == pieces->items.count) array_push(&pieces->items, (SnapshotPiece){0});
    return pieces->first_slot + pieces->first_free;
}

/// The slot of the piece that carried them all, or NO_SLOT.
static uint32_t common_carrier(const NetSnapshot *snapshot, Group group) {
    uint32_t carrier = snapshot->pieces.members[id_in(group, 0)].carrier;
    for (uint32_t i = 1; i < group.count; i++)
        if (snapshot->pieces.members[id_in(group, i)].carrier != carrier) return NO_SLOT;
    return carrier;
}

static uint32_t begin_piece(NetSnapshot *snapshot, const Game *game, Group group, uint32_t parent) {
    PieceSnapshot *pieces = &snapshot->pieces;
    uint32_t slot = take_slot(pieces);
    SnapshotPiece *piece = snapshot_piece(snapshot, slot);
    *piece = (SnapshotPiece){.form.member_count = group.count, .since = snapshot->tick};
    list_runs(piece, group);
    place_pivot(piece, snapshot, game, group);
    float reach = measure(piece, snapshot, group);
    snapshot_set_traits(snapshot, slot, traits_of_piece(&piece->form, &snapshot->world));
    snapshot->blocks[slot / LANES].radius[slot % LANES] = reach / RADIUS_MARGIN;
    pieces->weights[slot - pieces->first_slot] =
        float_min(sqrtf((float)group.count) / PIECE_ERROR_SCALE, MAX_WEIGHT);

    Handover handover = {parent, slot, {.orientation = quat_identity()}, .is_from_home = true};
    for (uint32_t i = 0; i < group.count; i++) {
        SnapshotMember *member = &pieces->members[id_in(group, i)];
        handover.is_from_home &= member->is_anchored;
        if (!snapshot_is_bonded(snapshot, id_in(group, i))) rest_at_home(snapshot, id_in(group, i));
        member->is_anchored = false;
        member->carrier = slot;
    }
    if (parent != NO_SLOT) {
        handover.offset.position = vec3_sub(piece->pivot, snapshot_piece(snapshot, parent)->pivot);
        inherit_motion(snapshot, &handover);
    } else {
        EntityState member = game_entity_state(game, id_in(group, 0));
        Pose pose = handover.is_from_home
                        ? (Pose){piece->pivot, quat_identity()}
                        : state_at_pivot(snapshot, game, member, piece->pivot).pose;
        snapshot_set_motion(snapshot, slot, (MotionState){pose, .mode = MOTION_RESTING});
    }
    array_push(&pieces->handovers, handover);
    return slot;
}

static void end_piece(NetSnapshot *snapshot, uint32_t index) {
    PieceSnapshot *pieces = &snapshot->pieces;
    array_free(&pieces->items.items[index].runs);
    pieces->items.items[index].since = snapshot->tick;
    if (index < pieces->first_free) pieces->first_free = index;
    snapshot_empty_slot(snapshot, pieces->first_slot + index);
    array_push(&pieces->ended, pieces->first_slot + index);
}

// ---- Regrouping ----

static bool is_rigid(const NetSnapshot *snapshot, const Game *game, Group group) {
    Vec3 pivot = snapshot->pieces.members[id_in(group, 0)].home.position;
    Pose pose =
        state_at_pivot(snapshot, game, game_entity_state(game, id_in(group, 0)), pivot).pose;
    for (uint32_t i = 1; i < group.count; i++)
        if (!is_in_place(snapshot, pose, pivot, id_in(group, i),
                         present_pose(game, id_in(group, i))))
            return false;
    return true;
}

static void settle_group(PieceBuilder *builder, NetSnapshot *snapshot, const Game *game,
                         Group group, EntityStates *states) {
    if (group.count < 2 || !is_rigid(snapshot, game, group)) {
        for (uint32_t i = 0; i < group.count; i++) set_down(snapshot, game, id_in(group, i), false);
        return;
    }
    uint32_t slot = common_carrier(snapshot, group);
    if (slot != NO_SLOT && snapshot_piece(snapshot, slot)->form.member_count == group.count)
        builder->checks.items[slot - snapshot->pieces.first_slot].is_kept = true;
    else
        slot = begin_piece(snapshot, game, group, slot);
    EntityState state = state_at_pivot(snapshot, game, game_entity_state(game, id_in(group, 0)),
                                       snapshot_piece(snapshot, slot)->pivot);
    state.id = FIRST_PIECE_ENTITY + slot - snapshot->pieces.first_slot;
    array_push(states, state);
}

static int compare_keys(const void *first, const void *second) {
    const uint64_t *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

/// Asks the physics about the doubted bodies, among which are all of each touched piece that is not
/// kept. A slot that this frees is not taken before the next tick.
static void regroup(PieceBuilder *builder, NetSnapshot *snapshot, const Game *game,
                    EntityStates *states) {
    array_clear(&builder->keys);
    for (size_t i = 0; i < builder->doubted.count; i++) {
        EntityId id = builder->doubted.items[i];
        tp_piece piece;
        bool is_bonded = find_piece(game, id, &piece);
        if (is_bonded && !piece.is_anchored)
            array_push(&builder->keys, (uint64_t)piece.id << 32 | id);
        else
            set_down(
                snapshot, game, id,
                is_bonded
                    && are_together(present_pose(game, id), snapshot->pieces.members[id].home));
    }
    const uint64_t *keys = builder->keys.items;
    size_t count = builder->keys.count;
    if (count > 1) qsort(builder->keys.items, count, sizeof *keys, compare_keys);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && keys[end] >> 32 == keys[first] >> 32) end++;
        settle_group(builder, snapshot, game, (Group){keys + first, (uint32_t)(end - first)},
                     states);
    }
    for (size_t i = 0; i < builder->touched.count; i++) {
        uint32_t index = builder->touched.items[i];
        if (!builder->checks.items[index].is_kept) end_piece(snapshot, index);
        builder->checks.items[index] = (PieceCheck){0};
    }
}

static void begin_tick(PieceBuilder *builder, const NetSnapshot *snapshot) {
    array_resize(&builder->checks, snapshot->pieces.items.count);
    array_clear(&builder->touched);
    array_clear(&builder->doubted);
}

static PieceCheck *touch(PieceBuilder *builder, uint32_t index) {
    PieceCheck *check = &builder->checks.items[index];
    if (!check->is_touched) array_push(&builder->touched, index);
    check->is_touched = true;
    return check;
}

void piece_builder_follow_jump(PieceBuilder *builder, NetSnapshot *snapshot, const Game *game,
                               EntityStates *states) {
    begin_tick(builder, snapshot);
    for (uint32_t index = 0; index < snapshot->pieces.items.count; index++)
        if (snapshot->pieces.items.items[index].runs.count > 0) touch(builder, index);
    for (EntityId id = 0; id < game->body_count; id++)
        if (snapshot->pieces.members[id].has_home) array_push(&builder->doubted, id);
    regroup(builder, snapshot, game, states);
}

// ---- A step ----

static void check_member(PieceBuilder *builder, const NetSnapshot *snapshot, const Game *game,
                         const EntityState *state) {
    uint32_t slot = snapshot->pieces.members[state->id].carrier;
    Vec3 pivot = snapshot_piece(snapshot, slot)->pivot;
    PieceCheck *check = touch(builder, slot - snapshot->pieces.first_slot);
    if (check->agreeing == 0) check->state = state_at_pivot(snapshot, game, *state, pivot);
    check->agreeing +=
        is_in_place(snapshot, check->state.pose, pivot, state->id, centre_of(game, state));
}

/// Nearly every piece that moved has done just that.
static void check_piece(PieceBuilder *builder, const NetSnapshot *snapshot, const Game *game,
                        uint32_t index, EntityStates *moved) {
    const SnapshotPiece *piece = &snapshot->pieces.items.items[index];
    PieceCheck *check = &builder->checks.items[index];
    tp_piece truth;
    check->is_kept = check->agreeing == piece->form.member_count
                     && find_piece(game, check->state.id, &truth)
                     && truth.body_count == piece->form.member_count;
    check->state.id = FIRST_PIECE_ENTITY + index;
    if (check->is_kept) array_push(moved, check->state);
    for (size_t i = 0; !check->is_kept && i < piece->runs.count; i++)
        for (EntityId id = piece->runs.items[i].first; id <= piece->runs.items[i].last; id++)
            array_push(&builder->doubted, id);
}

void piece_builder_follow_step(PieceBuilder *builder, NetSnapshot *snapshot, const Game *game,
                               EntityStates *moved) {
    const PieceSnapshot *pieces = &snapshot->pieces;
    begin_tick(builder, snapshot);
    for (size_t i = 0; i < game->entities.removed.count; i++) {
        EntityId id = game->entities.removed.items[i];
        if (!snapshot_is_bonded(snapshot, id)) continue;
        if (pieces->members[id].is_anchored)
            array_push(&builder->doubted, id);
        else
            touch(builder, pieces->members[id].carrier - pieces->first_slot);
    }
    size_t loose = 0;
    for (size_t i = 0; i < moved->count; i++) {
        const EntityState *state = &moved->items[i];
        if (!snapshot_is_bonded(snapshot, state->id))
            moved->items[loose++] = *state;
        else if (pieces->members[state->id].is_anchored)
            array_push(&builder->doubted, state->id);
        else
            check_member(builder, snapshot, game, state);
    }
    moved->count = loose;
    for (size_t i = 0; i < builder->touched.count; i++)
        check_piece(builder, snapshot, game, builder->touched.items[i], moved);
    regroup(builder, snapshot, game, moved);
    for (size_t i = 0; i < builder->doubted.count; i++) {
        EntityId id = builder->doubted.items[i];
        if (game->entities.items[id].is_alive && !snapshot_is_bonded(snapshot, id))
            array_push(moved, game_entity_state(game, id));
    }
}
