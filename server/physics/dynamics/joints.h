// The set of a world's joints, with a list of them on each body.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/dynamics/joint.h"

/// A link is twice a joint's id, plus one on the side of body B.
#define NO_JOINT_LINK UINT32_MAX
#define NO_JOINT UINT32_MAX

/// All zeroes is an empty set.
typedef struct {
    Joint *items;  // by id; with the next two, an ARRAY
    size_t count, capacity;
    Ids first_link;  // by body, as far as the last that has had a joint
    Ids free_ids;
    size_t live_count;  // locks aside
    uint64_t changes;   // how often a joint was added, removed or given other rows
} Joints;

void joints_free(Joints *joints);

static inline bool joints_are_full(const Joints *joints) {
    return joints->count == TP_MAX_JOINTS && joints->free_ids.count == 0;
}

/// Returns NO_JOINT when the set is full.
JointId joints_add(Joints *joints, const Joint *joint);
void joints_remove(Joints *joints, JointId id);

/// Puts one end of a joint in another body's list. The caller moves its anchor and its frame.
void joints_move_end(Joints *joints, uint32_t link, BodyId to);

static inline uint32_t joints_first_link(const Joints *joints, BodyId body) {
    return body < joints->first_link.count ? joints->first_link.items[body] : NO_JOINT_LINK;
}

static inline uint32_t joints_next_link(const Joints *joints, uint32_t link) {
    return joints->items[link / 2].next[link % 2];
}

/// The body at the joint's other end.
static inline BodyId joints_linked_body(const Joints *joints, uint32_t link) {
    return joints->items[link / 2].body[1 - link % 2];
}

/// Whether a joint between two bodies forbids them to collide. `holders` have their joints.
bool joints_forbid_collision(const Joints *joints, const BodyId ids[2], const BodyId holders[2]);

tp_joint joints_handle(const Joints *joints, JointId id);

/// NO_JOINT for a handle that is null or stale.
JointId joints_find(const Joints *joints, tp_joint handle);
