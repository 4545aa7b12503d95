#include "server/physics/dynamics/joint.h"

#include "server/physics/convert.h"
#include "server/physics/dynamics/limit.h"

static const Vec3 X_AXIS = {1, 0, 0};

/// Bits of the equalities' slots.
static const uint16_t EQUALITIES[JOINT_KIND_COUNT] = {
    [TP_JOINT_BALL] = 007, [TP_JOINT_HINGE] = 067, [TP_JOINT_SLIDER] = 076,
    [TP_JOINT_WELD] = 077, [TP_JOINT_ROD] = 001,
};

static float measure_speed(const Joint *joint, const JointPose *pose, const Body *a,
                           const Body *b) {
    if (joint_slot_is_angular(joint->kind, LIMIT_SLOT))
        return vec3_dot(pose->axis, vec3_sub(b->angular_velocity, a->angular_velocity));
    Vec3 at_a = vec3_cross(a->angular_velocity, vec3_add(pose->arm_a, pose->apart)),
         at_b = vec3_cross(b->angular_velocity, pose->arm_b);
    return vec3_dot(pose->axis, vec3_sub(vec3_add(b->velocity, at_b), vec3_add(a->velocity, at_a)));
}

JointPose joint_pose(const Joint *joint, const Body *bodies) {
    const Body *a = &bodies[joint->body[0]], *b = &bodies[joint->body[1]];
    JointPose pose = {.arm_a = quat_rotate(a->orientation, joint->anchor_a),
                      .arm_b = quat_rotate(b->orientation, joint->anchor_b),
                      .frame_a = quat_mul(a->orientation, joint->frame_a),
                      .frame_b = quat_mul(b->orientation, joint->frame_b)};
    pose.apart =
        vec3_add(vec3_add(vec3_sub(b->position, a->position), vec3_sub(pose.arm_b, pose.arm_a)),
                 vec3_sub(b->remainder, a->remainder));
    pose.axis = quat_rotate(pose.frame_a, X_AXIS);
    if (joint_kind_has_length(joint->kind)) pose.axis = vec3_normalise_or(pose.apart, pose.axis);

    Quat q = quat_mul(quat_conjugate(pose.frame_a), pose.frame_b);
    pose.angle = 2 * float_atan2(q.w < 0 ? -q.x : q.x, fabsf(q.w));
    pose.swing = 2 * float_atan2(sqrtf(q.y * q.y + q.z * q.z), sqrtf(q.x * q.x + q.w * q.w));
    float change = pose.angle - joint->angle;
    if (joint->kind == TP_JOINT_HINGE)
        pose.turns = joint->turns + (float)((change < -PI) - (change > PI));
    pose.position = joint_slot_is_angular(joint->kind, LIMIT_SLOT)
                        ? pose.angle + 2 * PI * pose.turns
                        : vec3_dot(pose.apart, pose.axis);
    pose.speed = measure_speed(joint, &pose, a, b);
    return pose;
}

/// The shortest turn from X to the axis.
static Quat frame_along(Vec3 axis) {
    axis = vec3_direction(axis);
    if (axis.x >= 0) return quat_normalise((Quat){0, -axis.z, axis.y, 1 + axis.x});
    return quat_mul(quat_normalise((Quat){0, axis.z, -axis.y, 1 - axis.x}), (Quat){0, 1, 0, 0});
}

static Vec3 local_anchor(const Body *body, tp_vec3 anchor) {
    Vec3 arm = vec3_sub(vec3_sub(vec3_from_public(anchor), body->position), body->remainder);
    return quat_unrotate(body->orientation, arm);
}

/// Takes the inverse inertia across the arm: the most about any axis, or up to twice that.
static float leverage_of(const Body *body, Vec3 arm) {
    Vec3 inverse = body->inverse_inertia;
    float along = vec3_dot(vec3_mul(arm, arm), inverse) / float_max(vec3_dot(arm, arm), 1e-12f);
    return vec3_length(arm)
           * float_min(inverse.x + inverse.y + inverse.z - along,
                       float_max(inverse.x, float_max(inverse.y, inverse.z)));
}

Joint joint_from_def(const tp_joint_def *def, const Body *bodies, BodyId a, BodyId b) {
    bool has_axis = def->kind == TP_JOINT_BALL || joint_kind_has_motor(def->kind);
    Quat frame = has_axis ? frame_along(vec3_from_public(def->axis)) : quat_identity();
    Quat turned = joint_kind_has_length(def->kind)
                      ? frame
                      : quat_mul(quat_normalise(quat_from_public(def->turned)), frame);
    Joint joint = {
        .anchor_a = local_anchor(&bodies[a], def->anchor_a),
        .anchor_b = local_anchor(&bodies[b], def->anchor_b),
        .frame_a = quat_normalise(quat_mul(quat_conjugate(bodies[a].orientation), frame)),
        .frame_b = quat_normalise(quat_mul(quat_conjugate(bodies[b].orientation), turned)),
        .is_intact = 1,
        .body = {a, b},
        .member = {a, b},
        .user_data = def->user_data,
        .kind = (uint8_t)def->kind,
        .collide = def->collide,
    };
    joint.leverage =
        float_max(leverage_of(&bodies[a], joint.anchor_a), leverage_of(&bodies[b], joint.anchor_b));
    joint.angle = joint_pose(&joint, bodies).angle;
    joint.turns = (float)def->turns;
    joint_tune(&joint, def);
    return joint;
}

/// The frames' first axis is the one that is free to turn, if just one is.
Joint joint_lock(const Body *bodies, BodyId id, unsigned axes) {
    static const Quat cycles[3] = {
        {0, 0, 0, 1}, {0.5f, 0.5f, 0.5f, 0.5f}, {0.5f, 0.5f, 0.5f, -0.5f}};
    unsigned first = 0, slots = 0;
    while (first < 2 && axes & (unsigned)TP_LOCK_TURN_X << first) first++;
    for (unsigned i = 0; i < 3; i++) slots |= (axes >> (first + i) % 3 & 011) << i;
    return (Joint){
        .anchor_a = vec3_add(bodies[id].position, bodies[id].remainder),
        .frame_a = cycles[first],
        .frame_b = quat_mul(quat_conjugate(bodies[id].orientation), cycles[first]),
        .break_force = UNLIMITED,
        .break_torque = UNLIMITED,
        .is_intact = 1,
        .body = {GROUND, id},
        .member = {GROUND, id},
        .slots = (uint16_t)slots,
        .kind = LOCK_JOINT,
        .collide = true,
    };
}

void joint_tune(Joint *joint, const tp_joint_def *def) {
    const unsigned kind = joint->kind;
    const bool driven = joint_kind_has_motor(kind), limited = driven || kind == TP_JOINT_BALL,
               sprung = driven || kind == TP_JOINT_SPRING;
    joint->low = limited ? float_clamp(def->low, -UNLIMITED, UNLIMITED) : -UNLIMITED;
    joint->high = limited ? float_clamp(def->high, -UNLIMITED, UNLIMITED) : UNLIMITED;
    joint->cone = kind == TP_JOINT_BALL && def->cone < PI ? def->cone : UNLIMITED;
    joint->target = driven ? def->target : 0;
    if (joint_kind_has_length(kind)) joint->target = def->length;
    if (kind == TP_JOINT_ROPE) joint->high = def->length;
    joint->stiffness = sprung ? def->stiffness : 0;
    joint->damping = sprung ? def->damping : 0;
    joint->motor_speed = driven ? def->motor.speed : 0;
    joint->motor_limit = driven ? float_min(def->motor.limit, UNLIMITED) : 0;
    joint->is_servo = driven && def->motor.is_servo ? 1 : 0;
    joint->friction = driven ? def->friction : 0;
    joint->break_force = float_min(def->break_force, UNLIMITED);
    joint->break_torque = float_min(def->break_torque, UNLIMITED);

    const bool in_use[SLOT_COUNT] = {
        [SPRING_SLOT] = kind == TP_JOINT_SPRING || joint->stiffness + joint->damping > 0,
        [MOTOR_SLOT] = joint->motor_limit > 0,
        [FRICTION_SLOT] = joint->friction > 0,
        [LIMIT_SLOT] = joint->low > -UNLIMITED || joint->high < UNLIMITED,
        [CONE_SLOT] = joint->cone < UNLIMITED,
    };
    joint->slots = EQUALITIES[kind];
    for (int slot = SPRING_SLOT; slot < SLOT_COUNT; slot++) {
        joint->slots |= (uint16_t)(in_use[slot] << slot);
        if (!in_use[slot]) joint->force[slot] = 0;
    }
}

double joint_spring_energy(const Joint *joint, const Body *bodies) {
    if (joint->stiffness == 0) return 0;
    double stretch = (double)(joint_pose(joint, bodies).position - joint->target);
    return 0.5 * (double)joint->stiffness * stretch * stretch;
}

void joint_follow_centre(Joint *joint, const Body *bodies, unsigned side, Quat old_axes,
                         Vec3 shift) {
    Quat back = quat_conjugate(bodies[joint->body[side]].orientation);
    Quat *frame = side ? &joint->frame_b : &joint->frame_a;
    *frame = quat_normalise(quat_mul(back, quat_mul(old_axes, *frame)));
    if (joint->kind == LOCK_JOINT) {
        joint->anchor_a = vec3_add(joint->anchor_a, shift);  // a lock holds the centre
        return;
    }
    Vec3 *anchor = side ? &joint->anchor_b : &joint->anchor_a;
    *anchor = quat_rotate(back, vec3_sub(quat_rotate(old_axes, *anchor), shift));
    joint->leverage = float_max(leverage_of(&bodies[joint->body[0]], joint->anchor_a),
                                leverage_of(&bodies[joint->body[1]], joint->anchor_b));
}
