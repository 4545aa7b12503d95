#include "server/physics/solver/mechanisms.h"

#include <assert.h>

void mechanisms_free(Mechanisms *mechanisms) {
    array_free(&mechanisms->list);
    array_free(&mechanisms->joints);
    array_free(&mechanisms->bodies);
    array_free(&mechanisms->seeds);
    array_free(&mechanisms->last_joint);
    array_free(&mechanisms->body_marks);
    array_free(&mechanisms->joint_marks);
    array_free(&mechanisms->end_orientations);
}

/// Returns whether it had been reached already.
static bool reach_body(Mechanisms *mechanisms, BodyId id) {
    if (mechanisms->body_marks.items[id] == mechanisms->mark) return true;
    mechanisms->body_marks.items[id] = mechanisms->mark;
    array_push(&mechanisms->bodies, id);
    return false;
}

static void find_reaches(const Mechanisms *mechanisms, const Bodies *bodies,
                         const Mechanism *mechanism) {
    MechanismJoint *listed = mechanism_joints(mechanisms, mechanism);
    for (MechanismJoint *end = listed + mechanism->joint_count; listed < end; listed++) {
        for (int side = 0; side < 2; side++) {
            BodyId id = bodies->joints.items[listed->id].body[side];
            if (bodies_is_dynamic(bodies, id) && mechanisms->last_joint.items[id] > listed->reach)
                listed->reach = mechanisms->last_joint.items[id];
        }
    }
}

/// Of a joint to something that cannot be pushed. A lock's frame lies along the world's axes.
static Vec3 axes_left_free(const Joint *joint) {
    if (joint->kind != LOCK_JOINT) return vec3(0, 0, 0);
    Vec3 own = vec3(joint->slots & 1 ? 0 : 1, joint->slots & 2 ? 0 : 1, joint->slots & 4 ? 0 : 1);
    return vec3_abs(quat_rotate(joint->frame_a, own));
}

static void add_mechanism(Mechanisms *mechanisms, const Bodies *bodies, BodyId seed) {
    const Joints *joints = &bodies->joints;
    Mechanism mechanism = {.first_joint = (uint32_t)mechanisms->joints.count,
                           .first_body = (uint32_t)mechanisms->bodies.count,
                           .free_axes = {1, 1, 1}};
    if (reach_body(mechanisms, seed)) return;
    bool is_anchored = false;
    for (size_t i = mechanism.first_body; i < mechanisms->bodies.count; i++) {
        BodyId id = mechanisms->bodies.items[i];
        assert(bodies->flags.items[id] & BODY_AWAKE);
        for (uint32_t link = joints_first_link(joints, id); link != NO_JOINT_LINK;
             link = joints_next_link(joints, link)) {
            if (mechanisms->joint_marks.items[link / 2] == mechanisms->mark) continue;
            mechanisms->joint_marks.items[link / 2] = mechanisms->mark;
            BodyId other = joints_linked_body(joints, link);
            bool is_dynamic = bodies_is_dynamic(bodies, other);
            bool closes_loop = is_dynamic ? reach_body(mechanisms, other) : is_anchored;
            mechanism.has_loop |= closes_loop;
            is_anchored |= !is_dynamic;
            if (!is_dynamic)
                mechanism.free_axes =
                    vec3_mul(mechanism.free_axes, axes_left_free(&joints->items[link / 2]));
            mechanisms->last_joint.items[id] = mechanisms->last_joint.items[other] =
                mechanism.joint_count++;
            array_push(&mechanisms->joints, (MechanismJoint){link / 2, 0, closes_loop});
        }
    }
    mechanism.body_count = (uint32_t)mechanisms->bodies.count - mechanism.first_body;
    find_reaches(mechanisms, bodies, &mechanism);
    array_push(&mechanisms->list, mechanism);
}

/// Returns whether they differ from the last.
static bool list_seeds(Mechanisms *mechanisms, const Bodies *bodies) {
    Ids *seeds = &mechanisms->seeds;
    size_t count = 0;
    bool differs = false;
    for (size_t i = 0; bodies->joints.count > 0 && i < bodies->awake.count; i++) {
        BodyId id = bodies->awake.items[i];
        if (!(bodies->flags.items[id] & BODY_JOINTED) || !bodies_is_dynamic(bodies, id)) continue;
        if (count == seeds->count) array_push(seeds, GROUND);
        differs |= seeds->items[count] != id;
        seeds->items[count++] = id;
    }
    differs |= count != seeds->count;
    seeds->count = count;
    return differs;
}

void mechanisms_build(Mechanisms *mechanisms, const Bodies *bodies) {
    if (!list_seeds(mechanisms, bodies) && mechanisms->changes == bodies->joints.changes) return;
    mechanisms->changes = bodies->joints.changes;
    array_clear(&mechanisms->list);
    array_clear(&mechanisms->joints);
    array_clear(&mechanisms->bodies);
    if (mechanisms->seeds.count == 0) return;
    if (++mechanisms->mark == 0) {
        array_clear(&mechanisms->body_marks);
        array_clear(&mechanisms->joint_marks);
        mechanisms->mark = 1;
    }
    array_resize(&mechanisms->body_marks, bodies->count);
    array_resize(&mechanisms->joint_marks, bodies->joints.count);
    array_reserve(&mechanisms->last_joint, bodies->count);
    array_reserve(&mechanisms->end_orientations, bodies->count);
    for (size_t i = 0; i < mechanisms->seeds.count; i++)
        add_mechanism(mechanisms, bodies, mechanisms->seeds.items[i]);
}

void mechanisms_hold_together(const Mechanisms *mechanisms, Bodies *bodies) {
    for (size_t i = 0; i < mechanisms->list.count; i++) {
        const Mechanism *mechanism = &mechanisms->list.items[i];
        const BodyId *ids = mechanism_bodies(mechanisms, mechanism);
        bool is_stopped = false;
        for (size_t j = 0; j < mechanism->body_count; j++)
            is_stopped |= bodies->items[ids[j]].move_fraction < 1;
        if (!is_stopped
            || (mechanism->joint_count == 1
                && bodies->joints.items[mechanism_joints(mechanisms, mechanism)->id].kind
                       == LOCK_JOINT))
            continue;
        for (size_t j = 0; j < mechanism->body_count; j++) bodies->items[ids[j]].move_fraction = 0;
    }
}
