#include "server/replication/joint_snapshot.h"

#include <assert.h>

#include "common/base/memory.h"
#include "server/scene/convert.h"

static const JointKind KINDS[TP_JOINT_KIND_COUNT] = {
    [TP_JOINT_BALL] = JOINT_BALL,     [TP_JOINT_HINGE] = JOINT_HINGE, [TP_JOINT_ROD] = JOINT_ROD,
    [TP_JOINT_SLIDER] = JOINT_SLIDER, [TP_JOINT_WELD] = JOINT_WELD,   [TP_JOINT_ROPE] = JOINT_ROPE,
    [TP_JOINT_SPRING] = JOINT_SPRING};

static bool is_fixed(const Game *game, EntityId body) {
    return body == NO_ENTITY || !entity_is_dynamic(&game->entities.items[body]);
}

static JointAnchor anchor_of(const Game *game, const JointSide *side) {
    if (side->body == NO_ENTITY) return (JointAnchor){JOINT_WORLD, side->anchor, true};
    tp_vec3 centre = tp_shape_get_details(game->entities.items[side->body].shape).centre;
    return (JointAnchor){side->body, vec3_sub(side->anchor, vec3_from_physics(centre)),
                         is_fixed(game, side->body)};
}

static Quat orientation_of(const Game *game, EntityId body) {
    return body == NO_ENTITY ? quat_identity() : game_entity_state(game, body).pose.orientation;
}

/// The joint is whole.
static JointForm form_of(const Game *game, const Joint *joint) {
    JointDesc desc = {KINDS[joint->kind],
                      {anchor_of(game, &joint->a), anchor_of(game, &joint->b)},
                      joint->a.axis,
                      quat_identity(),
                      joint->length};
    tp_joint_def def;
    if (joint_has_turn(desc.kind) && tp_joint_get_def(game->world, joint->handle, &def)) {
        Quat unturned = quat_mul(quat_conjugate(quat_from_physics(def.turned)),
                                 orientation_of(game, joint->b.body));
        desc.turn = quat_mul(quat_conjugate(orientation_of(game, joint->a.body)), unturned);
    }
    return joint_encode(&desc);
}

/// A break that a jump passed over is not shown as one.
static void follow(JointSnapshot *joints, const Game *game, JointId id, bool has_stepped,
                   uint64_t tick) {
    const Joint *joint = &game->joints.items[id];
    SnapshotJoint *kept = &joints->items[id];
    bool is_whole = joint->status == JOINT_WHOLE;
    if (is_whole == (kept->entry.news == JOINT_NEWS_WHOLE)) return;
    bool has_broken = has_stepped && joint->status == JOINT_BROKEN;
    kept->entry.news = has_broken ? JOINT_NEWS_BROKEN : JOINT_NEWS_REMOVED;
    if (is_whole)
        kept->entry = (JointEntry){id, JOINT_NEWS_WHOLE, 0, joint->b.body, form_of(game, joint)};
    kept->changed_at = tick;
    joints->whole[id / JOINT_WORD_BITS] ^= UINT64_C(1) << id % JOINT_WORD_BITS;
    array_push(&joints->changed, id);
}

void joint_snapshot_create(JointSnapshot *joints, const Game *game, uint64_t tick) {
    assert(game->joints.count <= MAX_JOINTS);
    uint32_t count = (uint32_t)game->joints.count;
    uint32_t words = (count + JOINT_WORD_BITS - 1) / JOINT_WORD_BITS;
    *joints = (JointSnapshot){memory_allocate(count, sizeof(SnapshotJoint)), count, words,
                              .whole = memory_allocate(words, sizeof(uint64_t))};
    for (JointId id = 0; id < count; id++) {
        joints->items[id].entry = (JointEntry){id, .news = JOINT_NEWS_REMOVED};
        follow(joints, game, id, false, tick);
    }
}

void joint_snapshot_destroy(JointSnapshot *joints) {
    free(joints->items);
    free(joints->whole);
    array_free(&joints->changed);
}

void joint_snapshot_update(JointSnapshot *joints, const TickResult *tick_result, uint64_t tick) {
    const Game *game = tick_result->game;
    array_clear(&joints->changed);
    for (size_t i = 0; tick_result->change == TICK_STEPPED && i < game->joints.ended.count; i++)
        follow(joints, game, game->joints.ended.items[i].id, true, tick);
    for (JointId id = 0; tick_result->change == TICK_JUMPED && id < joints->count; id++)
        follow(joints, game, id, false, tick);
}

JointEntry joint_snapshot_entry(const JointSnapshot *joints, JointId id, uint64_t tick) {
    JointEntry entry = joints->items[id].entry;
    uint64_t age = tick - joints->items[id].changed_at;
    entry.age = age < MAX_BREAK_AGE ? (uint32_t)age : MAX_BREAK_AGE;
    return entry;
}

bool joints_mount_body(const Game *game, EntityId body) {
    const Joints *joints = &game->joints;
    for (JointId id = joints_first(joints, body); id != NO_JOINT;
         id = joints_next(joints, id, body))
        if (joint_has_axis(KINDS[joints->items[id].kind])
            && is_fixed(game, joint_other(&joints->items[id], body)))
            return !is_fixed(game, body);
    return false;
}
