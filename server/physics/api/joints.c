// Adding, removing, reading and tuning joints.

#include "server/physics/api/world.h"
#include "server/physics/bonds/carrier.h"
#include "server/physics/collision/wake.h"

/// After a change that may set the joint's bodies moving.
static void wake_ends(tp_world *world, const Joint *joint) {
    for (int side = 0; side < 2; side++) {
        wake_body(&world->bodies, &world->pairs, joint->body[side]);
        world->bodies.items[joint->body[side]].sleep_time = 0;
    }
}

/// After the joint was added or removed.
static void update_ends(tp_world *world, const Joint *joint) {
    wake_ends(world, joint);
    for (int side = 0; side < 2; side++) {
        BodyId id = joint->body[side];
        if (id == GROUND) continue;
        world->bodies.flags.items[id] &= (BodyFlags)~BODY_JOINTED;
        if (joints_first_link(&world->bodies.joints, id) != NO_JOINT_LINK
            || bodies_is_carried(&world->bodies, id))
            world->bodies.flags.items[id] |= BODY_JOINTED;
        else if (bodies_is_dynamic(&world->bodies, id))
            body_set_margin(&world->bodies.items[id], 0, world->step.seconds);
    }
    // Revisiting a static body would wake all that lies on it.
    BodyId a = joint->member[0], b = joint->member[1];
    if (!joint->collide && a != GROUND)
        broad_phase_revisit(&world->broad_phase, &world->bodies, &world->pairs,
                            bodies_is_dynamic(&world->bodies, a) ? a : b);
}

JointId world_add_joint(tp_world *world, const Joint *joint) {
    JointId id = joints_add(&world->bodies.joints, joint);
    if (id == NO_JOINT) return id;
    update_ends(world, joint);
    for (int side = 0; side < 2; side++) carrier_take_joints(&world->bodies, joint->body[side]);
    return id;
}

void world_remove_joint(tp_world *world, JointId id) {
    const Joint *joint = &world->bodies.joints.items[id];
    world->removed_energy += joint_spring_energy(joint, world->bodies.items);
    joints_remove(&world->bodies.joints, id);
    update_ends(world, joint);
}

tp_joint tp_world_add_joint(tp_world *world, const tp_joint_def *def) {
    BodyId a = bodies_find(&world->bodies, def->a), b = bodies_find(&world->bodies, def->b);
    bool a_is_stale = a == GROUND && (def->a.index != 0 || def->a.generation != 0);
    if (a_is_stale || b == GROUND || a == b || tp_joint_def_check(def).field) return (tp_joint){0};
    Joint joint = joint_from_def(def, world->bodies.items, a, b);
    JointId id = world_add_joint(world, &joint);
    return id == NO_JOINT ? (tp_joint){0} : joints_handle(&world->bodies.joints, id);
}

bool tp_world_remove_joint(tp_world *world, tp_joint joint) {
    JointId id = joints_find(&world->bodies.joints, joint);
    if (id != NO_JOINT) world_remove_joint(world, id);
    return id != NO_JOINT;
}

bool tp_world_has_joint(const tp_world *world, tp_joint joint) {
    return joints_find(&world->bodies.joints, joint) != NO_JOINT;
}

size_t tp_world_joint_count(const tp_world *world) {
    return world->bodies.joints.live_count;
}

static float or_infinite(float limit) {
    return fabsf(limit) < UNLIMITED ? limit : limit * INFINITY;
}

static tp_vec3 anchor_of(const Body *body, Vec3 arm) {
    return vec3_to_public(vec3_add(body->position, vec3_add(arm, body->remainder)));
}

bool tp_joint_get_def(const tp_world *world, tp_joint joint, tp_joint_def *def) {
    const Bodies *bodies = &world->bodies;
    JointId id = joints_find(&bodies->joints, joint);
    if (id == NO_JOINT) return false;
    const Joint *found = &bodies->joints.items[id];
    JointPose pose = joint_pose(found, bodies->items);
    Quat turned = quat_normalise(quat_mul(pose.frame_b, quat_conjugate(pose.frame_a)));
    bool has_length = joint_kind_has_length(found->kind);
    *def = (tp_joint_def){
        .kind = found->kind,
        .a = bodies_handle(bodies, found->member[0]),
        .b = bodies_handle(bodies, found->member[1]),
        .anchor_a = anchor_of(&bodies->items[found->body[0]], pose.arm_a),
        .anchor_b = anchor_of(&bodies->items[found->body[1]], pose.arm_b),
        .axis = vec3_to_public(pose.axis),
        .turned = {turned.x, turned.y, turned.z, turned.w},
        .turns = (int32_t)float_clamp(pose.turns, -2e9f, 2e9f),
        .low = or_infinite(found->low),
        .high = has_length ? INFINITY : or_infinite(found->high),
        .cone = or_infinite(found->cone),
        .length = has_length ? found->target : 0,
        .motor = {found->motor_speed, or_infinite(found->motor_limit), found->is_servo > 0},
        .friction = found->friction,
        .stiffness = found->stiffness,
        .damping = found->damping,
        .target = has_length ? 0 : found->target,
        .break_force = or_infinite(found->break_force),
        .break_torque = or_infinite(found->break_torque),
        .collide = found->collide,
        .user_data = found->user_data,
    };
    return true;
}

bool tp_joint_tune(tp_world *world, tp_joint joint, const tp_joint_def *def) {
    JointId id = joints_find(&world->bodies.joints, joint);
    if (id == NO_JOINT) return false;
    Joint *found = &world->bodies.joints.items[id];
    tp_joint_def tuned = *def;
    tuned.kind = found->kind;
    tuned.anchor_a = tuned.anchor_b = tuned.axis = (tp_vec3){1, 0, 0};
    tuned.turned = (tp_quat){0, 0, 0, 1};
    if (tp_joint_def_check(&tuned).field) return false;
    world->motor_work -= joint_spring_energy(found, world->bodies.items);
    uint16_t slots = found->slots;
    joint_tune(found, &tuned);
    world->bodies.joints.changes += found->slots != slots;
    world->motor_work += joint_spring_energy(found, world->bodies.items);
    wake_ends(world, found);
    return true;
}

static void measure_errors(const Joint *joint, const JointPose *pose, tp_joint_state *state) {
    float past = fabsf(pose->position - float_clamp(pose->position, joint->low, joint->high));
    float bent = float_max(pose->swing, fabsf(pose->angle));
    state->error = vec3_length(pose->apart);
    switch (joint->kind) {
    case TP_JOINT_BALL: state->angle_error = float_max(past, pose->swing - joint->cone); break;
    case TP_JOINT_HINGE: state->angle_error = float_max(past, pose->swing); break;
    case TP_JOINT_SLIDER:
        state->error = float_max(past, vec3_length(vec3_cross(pose->apart, pose->axis)));
        state->angle_error = bent;
        break;
    case TP_JOINT_WELD: state->angle_error = bent; break;
    case TP_JOINT_ROD: state->error = fabsf(pose->position - joint->target); break;
    default: state->error = past;
    }
}

tp_joint_state world_joint_state(const tp_world *world, JointId id) {
    const Bodies *bodies = &world->bodies;
    const Joint *joint = &bodies->joints.items[id];
    JointPose pose = joint_pose(joint, bodies->items);
    tp_joint_state state = {
        .joint = joints_handle(&bodies->joints, id),
        .user_data = joint->user_data,
        .anchor_a = anchor_of(&bodies->items[joint->body[0]], pose.arm_a),
        .anchor_b = anchor_of(&bodies->items[joint->body[1]], pose.arm_b),
        .axis = vec3_to_public(pose.axis),
        .position = pose.position,
        .speed = pose.speed,
        .force = vec3_to_public(joint->mean_force),
        .torque = vec3_to_public(joint->mean_torque),
    };
    measure_errors(joint, &pose, &state);
    return state;
}

bool tp_joint_get_state(const tp_world *world, tp_joint joint, tp_joint_state *state) {
    JointId id = joints_find(&world->bodies.joints, joint);
    if (id != NO_JOINT) *state = world_joint_state(world, id);
    return id != NO_JOINT;
}

const tp_joint_state *tp_world_broken_joints(const tp_world *world, size_t *count) {
    *count = world->broken_joints.count;
    return world->broken_joints.items;
}
