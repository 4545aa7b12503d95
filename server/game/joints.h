// The joints of a game's world. Only its scene makes them, so a step can end one but never adds
// one. After a jump, such as a rewind, any of them may be whole again.
#pragma once

#include "server/game/entities.h"

/// Its place among the scene's joints, which is never reused.
typedef uint32_t JointId;

#define NO_JOINT UINT32_MAX

typedef enum {
    JOINT_WHOLE,
    JOINT_BROKEN,
    JOINT_REMOVED,  // with a body of it
} JointStatus;

/// One side of a joint.
typedef struct {
    EntityId body;      // one of the scene's; NO_ENTITY for the world
    Vec3 anchor, axis;  // in the body's own axes; `axis` is of unit length
    JointId next;       // of the same body
} JointSide;

/// It stays readable once it has ended.
typedef struct {
    tp_joint handle;
    tp_joint_kind kind;
    JointStatus status;
    JointSide a, b;        // only `a` may be the world
    float length;          // of a rod, a rope or a spring
    float breaking_force;  // N, for as long as it is among the `ended`; otherwise 0
    bool can_break;
} Joint;

/// A joint that broke, or was removed.
typedef struct {
    JointId id;
    Vec3 point;   // where it broke, in the world
    float force;  // N: what broke it; 0 for one that was removed
} JointEnd;

typedef struct {
    Joint *items;  // by id
    size_t count, capacity;
    ARRAY(JointId) first;   // of each of the scene's bodies; empty in a world with no joints
    ARRAY(JointEnd) ended;  // by the last step
} Joints;

/// Adds the scene's joints to `world`, whose bodies are as the scene has them.
void joints_create(Joints *joints, tp_world *world, const Scene *scene, const Entities *entities);

/// Reuses the memory of `to`, which may be all zeroes.
void joints_copy(Joints *to, const Joints *from);

void joints_destroy(Joints *joints);

/// Empties `ended`.
void joints_begin_tick(Joints *joints);

/// Ends those that the physics' last step broke.
void joints_note_broken(Joints *joints, const tp_world *world);

/// Ends those of a body that has left the world.
void joints_note_removed(Joints *joints, EntityId body);

/// Breaks a whole joint, as a recording says that `force` did.
void joints_break(Joints *joints, tp_world *world, JointId id, float force);

/// These two walk a body's joints, whole or not, and give NO_JOINT after the last.
static inline JointId joints_first(const Joints *joints, EntityId body) {
    return body < joints->first.count ? joints->first.items[body] : NO_JOINT;
}

static inline JointId joints_next(const Joints *joints, JointId id, EntityId body) {
    const Joint *joint = &joints->items[id];
    return joint->b.body == body ? joint->b.next : joint->a.next;
}

/// What `body` is joined to: NO_ENTITY for the world.
static inline EntityId joint_other(const Joint *joint, EntityId body) {
    return joint->b.body == body ? joint->a.body : joint->b.body;
}
