#include "server/physics/bonds/driven_loads.h"

#include "server/physics/collision/casts.h"
#include "server/physics/dynamics/filters.h"

static bool is_anchored(const Bodies *bodies, BodyId id) {
    return bodies_is_bonded(bodies, id) && bodies->flags.items[id] & MOTION_STATIC;
}

static void tear_out(Masonry *masonry, BodyId id) {
    for (uint32_t link = bonds_first_link(&masonry->bonds, id); link != NO_BOND_LINK;
         link = bonds_next_link(&masonry->bonds, link))
        array_push(&masonry->failures,
                   (Failure){link / 2, masonry->bonds.items[link / 2].load, .share = 1});
}

void driven_loads_of_bodies(Masonry *masonry, const WorldParts *world) {
    const Bodies *bodies = world->bodies;
    Tree *tree = &world->broad_phase->tree;
    if (bodies->kinematic.count > 0) tree_refit(tree);
    for (size_t i = 0; i < bodies->kinematic.count; i++) {
        const BodyId driver = bodies->kinematic.items[i];
        const Solid moving = {&bodies->items[driver], bodies_shape(bodies, driver)};
        if (!bodies_is_driven(bodies, driver) || bodies->flags.items[driver] & BODY_SENSOR)
            continue;
        array_clear(&masonry->found);
        world->step->collision->search_tree(tree, &tree->bounds.items[driver], &masonry->found);
        ids_sort_unique(&masonry->found);
        for (size_t j = 0; j < masonry->found.count; j++) {
            const BodyId id = masonry->found.items[j];
            if (!is_anchored(bodies, id) || !filters_allow(bodies, driver, id)) continue;
            const Body *member = &bodies->items[id];
            const CastGoal goal = {member->slop, .inset = TOUCH_SLOPS * member->slop};
            if (cast_solids(world->step, moving, (Solid){member, bodies_shape(bodies, id)}, goal)
                    .time
                < NEVER)
                tear_out(masonry, id);
        }
    }
}

/// m by which the joint is out of true. A radian counts as `reach` metres.
static float error_of(const Joint *joint, const JointPose *pose, float reach) {
    const float past = float_max(joint->low - pose->position, pose->position - joint->high);
    float linear = vec3_length(pose->apart), angular = pose->swing;
    if (joint->kind == TP_JOINT_ROD) return fabsf(pose->position - joint->target);
    if (joint_kind_has_length(joint->kind)) return past;
    if (joint->kind == TP_JOINT_SLIDER)
        linear = float_max(vec3_length(vec3_cross(pose->apart, pose->axis)), past);
    if (joint->kind == TP_JOINT_BALL) angular -= joint->cone;
    angular = float_max(angular,
                        joint_slot_is_angular(joint->kind, LIMIT_SLOT) ? past : fabsf(pose->angle));
    return float_max(linear, angular * reach);
}

/// N or N m on B, along the axis. What presses against a limit stays within the joint.
static float drive_of(const Joint *joint, const JointPose *pose, float slop) {
    const float stretch = pose->position - joint->target,
                wanted = joint->is_servo == 0    ? joint->motor_speed
                         : fabsf(stretch) > slop ? copysignf(joint->motor_speed, -stretch)
                                                 : 0;
    float drive = -joint->stiffness * stretch - joint->damping * pose->speed;
    if (wanted != pose->speed) drive += copysignf(joint->motor_limit, wanted - pose->speed);
    if (pose->speed == 0)
        drive -= float_clamp(drive, -joint->friction, joint->friction);
    else
        drive -= copysignf(joint->friction, pose->speed);
    return (drive > 0 ? joint->high - pose->position : pose->position - joint->low) > slop ? drive
                                                                                           : 0;
}

static void load_by_joint(Masonry *masonry, Bodies *bodies, JointId id, BodyId weaker) {
    Joint *joint = &bodies->joints.items[id];
    const JointPose pose = joint_pose(joint, bodies->items);
    const Member *member = &bodies->members.items[weaker];
    const float slop = DEEP_SLOPS * bodies->items[weaker].slop;
    const bool turns = joint_slot_is_angular(joint->kind, MOTOR_SLOT),
               is_dragged = (bodies_is_driven(bodies, joint->body[0])
                             || bodies_is_driven(bodies, joint->body[1]))
                            && error_of(joint, &pose, bodies->items[weaker].core_radius) > slop;
    const float most = STALLED_CAPACITIES * (turns ? member->bending_capacity : member->capacity),
                drive = float_clamp(drive_of(joint, &pose, slop), -most, most);
    joint->mean_force = vec3_scale(pose.axis, turns ? 0 : drive);
    joint->mean_torque = vec3_scale(pose.axis, turns ? drive : 0);
    if (fabsf(drive) > (turns ? joint->break_torque : joint->break_force)
        || (is_dragged && joint->break_force < member->capacity)) {
        joint->is_intact = 0;
        array_push(&masonry->broken_joints, id);
        return;
    }
    if (is_dragged) tear_out(masonry, weaker);
    for (unsigned side = 0; side < 2 && drive != 0; side++)
        if (is_anchored(bodies, joint->body[side]))
            array_push(&masonry->stresses.loads,
                       (Load){joint->body[side], .wrench = joint_load(joint, bodies->items, side)});
}

void driven_loads_of_joints(Masonry *masonry, const WorldParts *world) {
    Bodies *bodies = world->bodies;
    for (JointId id = 0; id < bodies->joints.count; id++) {
        const Joint *joint = &bodies->joints.items[id];
        const BodyId a = joint->body[0], b = joint->body[1];
        if (joint->slots == 0 || bodies_is_dynamic(bodies, a) || bodies_is_dynamic(bodies, b))
            continue;
        const float first = is_anchored(bodies, a) ? bodies->members.items[a].capacity : INFINITY,
                    second = is_anchored(bodies, b) ? bodies->members.items[b].capacity : INFINITY;
        if (float_min(first, second) < INFINITY)
            load_by_joint(masonry, bodies, id, first < second ? a : b);
    }
}
