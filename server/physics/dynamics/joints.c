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

JointId joints_add(Joints *joints, const Joint *joint) {
    if (joints_are_full(joints)) return NO_JOINT;
    JointId id = take_id(joints);
    Joint *added = &joints->items[id];
    uint32_t generation = added->generation % UINT32_MAX + 1;
    *added = *joint;
    added->generation = generation;
    for (uint32_t side = 0; side < 2; side++) {
        while (joints->first_link.count <= joint->body[side])
            array_push(&joints->first_link, NO_JOINT_LINK);
        uint32_t *first = &joints->first_link.items[joint->body[side]];
        added->next[side] = *first;
        added->previous[side] = NO_JOINT_LINK;
        if (*first != NO_JOINT_LINK) joints->items[*first / 2].previous[*first % 2] = 2 * id + side;
        *first = 2 * id + side;
    }
    joints->changes++;
    joints->live_count += joint->kind != LOCK_JOINT;
    return id;
}

void joints_remove(Joints *joints, JointId id) {
    Joint *joint = &joints->items[id];
    assert(joint->slots);
    for (int side = 0; side < 2; side++) {
        uint32_t next = joint->next[side], previous = joint->previous[side];
        if (next != NO_JOINT_LINK) joints->items[next / 2].previous[next % 2] = previous;
        if (previous != NO_JOINT_LINK)
            joints->items[previous / 2].next[previous % 2] = next;
        else
            joints->first_link.items[joint->body[side]] = next;
    }
    joint->slots = 0;
    joints->changes++;
    joints->live_count -= joint->kind != LOCK_JOINT;
    array_push(&joints->free_ids, id);
}

/// Walks both lists in step, so that it costs no more than the shorter.
bool joints_forbid_collision(const Joints *joints, BodyId a, BodyId b) {
    if (a == GROUND || b == GROUND) return false;
    for (uint32_t link = joints_first_link(joints, a), other = joints_first_link(joints, b);
         link != NO_JOINT_LINK && other != NO_JOINT_LINK;
         link = joints_next_link(joints, link), other = joints_next_link(joints, other)) {
        if (joints_linked_body(joints, link) == b && !joints->items[link / 2].collide) return true;
        if (joints_linked_body(joints, other) == a && !joints->items[other / 2].collide)
            return true;
    }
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
