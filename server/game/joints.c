#include "server/game/joints.h"

#include <assert.h>

#include "server/scene/convert.h"

/// Scaled first, since the square of a tiny axis would vanish.
static Vec3 unit_axis(tp_vec3 axis) {
    float most = float_max(fabsf(axis.x), float_max(fabsf(axis.y), fabsf(axis.z)));
    Vec3 up = vec3(0, 1, 0);
    return most > 0 ? vec3_normalise_or(vec3(axis.x / most, axis.y / most, axis.z / most), up) : up;
}

/// Takes `anchor` and `axis` in the world. It becomes the first of its body's joints.
static JointSide attach(Joints *joints, const Scene *scene, BodyRef body, tp_vec3 anchor,
                        Vec3 axis) {
    if (body == SCENE_WORLD)
        return (JointSide){NO_ENTITY, vec3_from_physics(anchor), axis, NO_JOINT};
    const tp_body_def *def = &scene->bodies.items[body].def;
    Quat q = quat_from_physics(def->orientation);
    Vec3 arm = vec3_sub(vec3_from_physics(anchor), vec3_from_physics(def->position));
    JointSide side = {body, quat_unrotate(q, arm), quat_unrotate(q, axis),
                      joints->first.items[body]};
    joints->first.items[body] = (JointId)joints->count;
    return side;
}

void joints_create(Joints *joints, tp_world *world, const Scene *scene, const Entities *entities) {
    *joints = (Joints){0};
    if (scene->joints.count == 0) return;
    array_reserve(joints, scene->joints.count);
    array_resize(&joints->first, scene->bodies.count);
    for (size_t i = 0; i < joints->first.count; i++) joints->first.items[i] = NO_JOINT;
    for (JointId id = 0; id < scene->joints.count; id++) {
        const SceneJoint *typed = &scene->joints.items[id];
        tp_joint_def def = typed->def;
        if (typed->a != SCENE_WORLD) def.a = entities->items[typed->a].body;
        def.b = entities->items[typed->b].body;
        def.user_data = id;
        Vec3 axis = unit_axis(def.axis);
        Joint joint = {.handle = tp_world_add_joint(world, &def),
                       .kind = def.kind,
                       .a = attach(joints, scene, typed->a, def.anchor_a, axis),
                       .b = attach(joints, scene, typed->b, def.anchor_b,
                                   quat_rotate(quat_from_physics(def.turned), axis)),
                       .length = def.length,
                       .can_break = isfinite(def.break_force) || isfinite(def.break_torque)};
        assert(tp_world_has_joint(world, joint.handle));
        array_push(joints, joint);
    }
}

void joints_copy(Joints *to, const Joints *from) {
    array_assign(to, from);
    array_assign(&to->first, &from->first);
    array_assign(&to->ended, &from->ended);
}

void joints_destroy(Joints *joints) {
    array_free(joints);
    array_free(&joints->first);
    array_free(&joints->ended);
}

void joints_begin_tick(Joints *joints) {
    while (joints->ended.count > 0) joints->items[array_pop(&joints->ended).id].breaking_force = 0;
}

static void note_break(Joints *joints, const tp_joint_state *last, float force) {
    Vec3 point =
        vec3_lerp(vec3_from_physics(last->anchor_a), vec3_from_physics(last->anchor_b), 0.5f);
    joints->items[last->user_data].status = JOINT_BROKEN;
    joints->items[last->user_data].breaking_force = force;
    array_push(&joints->ended, (JointEnd){(JointId)last->user_data, point, force});
}

void joints_note_broken(Joints *joints, const tp_world *world) {
    size_t count;
    const tp_joint_state *broken = tp_world_broken_joints(world, &count);
    for (size_t i = 0; i < count; i++)
        note_break(joints, &broken[i], vec3_length(vec3_from_physics(broken[i].force)));
}

void joints_note_removed(Joints *joints, EntityId body) {
    for (JointId id = joints_first(joints, body); id != NO_JOINT;
         id = joints_next(joints, id, body)) {
        if (joints->items[id].status != JOINT_WHOLE) continue;
        joints->items[id].status = JOINT_REMOVED;
        array_push(&joints->ended, (JointEnd){.id = id});
    }
}

void joints_break(Joints *joints, tp_world *world, JointId id, float force) {
    assert(joints->items[id].status == JOINT_WHOLE);
    tp_joint_state last;
    tp_joint_get_state(world, joints->items[id].handle, &last);
    tp_world_remove_joint(world, joints->items[id].handle);
    note_break(joints, &last, force);
}
