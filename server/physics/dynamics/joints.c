#include "server/physics/dynamics/joints.h"

#include <assert.h>

void joints_free(Joints *joints) {
    array_free(joints);
    array_free(&joints->first_link);
    array_free(&joints->free_ids);
}

static JointId take_id(Joints *joints) {
    if (joints->free_ids.count > 0) return array_pop(&joints->free_ids);
    array_push_aligned(joints, (Joint){0});
    return (JointId)joints->count - 1;
}

static void link_end(Joints *joints, uint32_t link) {
    Joint *joint = &joints->items[link / 2];
    while (joints->first_link.count <= joint->body[link % 2])
        array_push(&joints->first_link, NO_JOINT_LINK);
    uint32_t *first = &joints->first_link.items[joint->body[link % 2]];
    joint->next[link % 2] = *first;
    joint->previous[link % 2] = NO_JOINT_LINK;
    if (*first != NO_JOINT_LINK) joints->items[*first / 2].previous[*first % 2] = link;
    *first = link;
}

static void unlink_end(Joints *joints, uint32_t link) {
    const Joint *joint = &joints->items[link / 2];
    uint32_t next = joint->next[link % 2], previous = joint->previous[link % 2];
    if (next != NO_JOINT_LINK) joints->items[next / 2].previous[next % 2] = previous;
    if (previous != NO_JOINT_LINK)
        joints->items[previous / 2].next[previous % 2] = next;
    else
        joints->first_link.items[joint->body[link % 2]] = next;
}

JointId joints_add(Joints *joints, const Joint *joint) {
    if (joints_are_full(joints)) return NO_JOINT;
    JointId id = take_id(joints);
    Joint *added = &joints->items[id];
    uint32_t generation = added->generation % UINT32_MAX + 1;
    *added = *joint;
    added->generation = generation;
    for (uint32_t side = 0; side < 2; side++) link_end(joints, 2 * id + side);
    joints->changes++;
    joints->live_count += joint->kind != LOCK_JOINT;
    return id;
}

void joints_remove(Joints *joints, JointId id) {
    Joint *joint = &joints->items[id];
    assert(joint->slots);
    for (uint32_t side = 0; side < 2; side++) unlink_end(joints, 2 * id + side);
    joint->slots = 0;
    joints->changes++;
    joints->live_count -= joint->kind != LOCK_JOINT;
    array_push(&joints->free_ids, id);
}

void joints_move_end(Joints *joints, uint32_t link, BodyId to) {
    unlink_end(joints, link);
    joints->items[link / 2].body[link % 2] = to;
    link_end(joints, link);
    joints->changes++;
}

static bool forbids(const Joints *joints, uint32_t link, BodyId own, BodyId other) {
    const Joint *joint = &joints->items[link / 2];
    return joint->member[1 - link % 2] == other && joint->member[link % 2] == own
           && !joint->collide;
}

/// Walks both lists in step, so that it costs no more than the shorter.
bool joints_forbid_collision(const Joints *joints, const BodyId ids[2], const BodyId holders[2]) {
    if (ids[0] == GROUND || ids[1] == GROUND) return false;
    for (uint32_t link = joints_first_link(joints, holders[0]),
                  other = joints_first_link(joints, holders[1]);
         link != NO_JOINT_LINK && other != NO_JOINT_LINK;
         link = joints_next_link(joints, link), other = joints_next_link(joints, other))
        if (forbids(joints, link, ids[0], ids[1]) || forbids(joints, other, ids[1], ids[0]))
            return true;
    return false;
}

tp_joint joints_handle(const Joints *joints, JointId id) {
    return (tp_joint){id, joints->items[id].generation};
}

JointId joints_find(const Joints *joints, tp_joint handle) {
    if (handle.index >= joints->count) return NO_JOINT;
    const Joint *joint = &joints->items[handle.index];
    bool live = joint->slots && joint->kind != LOCK_JOINT && joint->generation == handle.generation;
    return live ? handle.index : NO_JOINT;
}
