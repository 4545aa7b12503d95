// Changing a body's pose, velocities or filter between steps.

#include <float.h>
#include <string.h>

#include "server/physics/api/world.h"
#include "server/physics/collision/wake.h"
#include "server/physics/dynamics/filters.h"

static bool is_pose_in_range(const Shape *shape, tp_vec3 position, tp_quat orientation) {
    tp_body_def def = tp_body_def_default();
    def.is_static = true;
    def.shape.offset = vec3_to_public(shape->centre);
    def.position = position;
    def.orientation = orientation;
    return !tp_body_def_check(&def).field;
}

/// Returns GROUND if the handle is stale, or the body may not have the pose.
static BodyId find_for_pose(const Bodies *bodies, tp_body body, tp_vec3 position,
                            tp_quat orientation) {
    BodyId id = bodies_find(bodies, body);
    return is_pose_in_range(bodies_shape(bodies, id), position, orientation) ? id : GROUND;
}

/// Its joints forget their forces, and its locked axes are held where it now is.
static void restart_joints(Bodies *bodies, BodyId id) {
    const Body *body = &bodies->items[id];
    for (uint32_t link = joints_first_link(&bodies->joints, id); link != NO_JOINT_LINK;
         link = joints_next_link(&bodies->joints, link)) {
        Joint *joint = &bodies->joints.items[link / 2];
        memset(joint->force, 0, sizeof joint->force);
        if (joint->kind != LOCK_JOINT) continue;
        joint->anchor_a = body->position;
        joint->frame_b = quat_mul(quat_conjugate(body->orientation), joint->frame_a);
    }
}

void world_note_placed(tp_world *world, BodyId id) {
    Bodies *bodies = &world->bodies;
    world->solver.history.items[id] = (BodyHistory){0};
    if (!bodies->extras.items[id].is_placed) array_push(&bodies->placed, id);
    bodies->extras.items[id].is_placed = true;
    wake_jointed(bodies, &world->pairs, id);
    wake_kinematic(bodies, &world->pairs, id);
    broad_phase_place(&world->broad_phase, &world->step, bodies, id);
    broad_phase_revisit(&world->broad_phase, bodies, &world->pairs, id);
    tree_refit(&world->broad_phase.tree);
}

bool tp_body_set_pose(tp_world *world, tp_body body, tp_vec3 position, tp_quat orientation) {
    Bodies *bodies = &world->bodies;
    BodyId id = find_for_pose(bodies, body, position, orientation);
    if (id == GROUND) return false;
    world_set_loose(world, id);
    Body *found = &bodies->items[id];
    body_set_pose(found, bodies_shape(bodies, id), position, orientation);
    found->remainder = found->midpoint_delta = vec3(0, 0, 0);
    restart_joints(bodies, id);
    world_note_placed(world, id);
    return true;
}

bool tp_body_set_velocity(tp_world *world, tp_body body, tp_vec3 velocity,
                          tp_vec3 angular_velocity) {
    Bodies *bodies = &world->bodies;
    BodyId id = bodies_find(bodies, body);
    tp_body_def def = tp_body_def_default();
    def.velocity = velocity;
    def.angular_velocity = angular_velocity;
    if ((bodies->flags.items[id] & (MOTION_STATIC | BODY_BONDED)) == MOTION_STATIC
        || tp_body_def_check(&def).field)
        return false;
    world_set_loose(world, id);
    Body *found = &bodies->items[id];
    found->velocity = vec3_from_public(velocity);
    found->angular_velocity = vec3_from_public(angular_velocity);
    if (!body_is_moving(found)) return true;

    wake_body(bodies, &world->pairs, id);
    wake_kinematic(bodies, &world->pairs, id);
    found->sleep_time = 0;
    broad_phase_follow(&world->broad_phase, &world->step, bodies, id);
    tree_refit(&world->broad_phase.tree);
    return true;
}

/// The rotation vector of the shorter way round, or zero if that is no more than rounding.
static Vec3 rotation_between(Quat from, Quat to) {
    Quat turn = quat_mul(to, quat_conjugate(from));
    Vec3 axis = vec3_scale(vec3(turn.x, turn.y, turn.z), turn.w < 0 ? -1 : 1);
    float sine = vec3_length(axis);
    if (sine < 4 * FLT_EPSILON) return vec3(0, 0, 0);
    return vec3_scale(axis, 2 * float_atan2(sine, fabsf(turn.w)) / sine);
}

/// Zero along each axis on which it is no more than rounding, so that a body that has arrived
/// stands still.
static Vec3 translation_to(const Body *body, const Shape *shape, Vec3 centre) {
    Vec3 way = vec3_sub(vec3_sub(centre, body->position), body->remainder);
    float offset = 8 * vec3_length(shape->centre);
    return vec3(fabsf(way.x) > FLT_EPSILON * (fabsf(centre.x) + offset + body->slop) ? way.x : 0,
                fabsf(way.y) > FLT_EPSILON * (fabsf(centre.y) + offset + body->slop) ? way.y : 0,
                fabsf(way.z) > FLT_EPSILON * (fabsf(centre.z) + offset + body->slop) ? way.z : 0);
}

bool tp_body_move_to(tp_world *world, tp_body body, tp_vec3 position, tp_quat orientation) {
    const Bodies *bodies = &world->bodies;
    BodyId id = find_for_pose(bodies, body, position, orientation);
    if (!(bodies->flags.items[id] & MOTION_KINEMATIC)) return false;
    const Body *now = &bodies->items[id];
    Body then = *now;
    body_set_pose(&then, bodies_shape(bodies, id), position, orientation);
    Vec3 translation = translation_to(now, bodies_shape(bodies, id), then.position),
         rotation = rotation_between(now->orientation, then.orientation);
    return tp_body_set_velocity(world, body,
                                vec3_to_public(vec3_scale(translation, world->step.rate)),
                                vec3_to_public(vec3_scale(rotation, world->step.rate)));
}

bool tp_body_get_filter(const tp_world *world, tp_body body, tp_filter *filter) {
    BodyId id = bodies_find(&world->bodies, body);
    if (id != GROUND) *filter = world->bodies.extras.items[id].filter;
    return id != GROUND;
}

bool tp_body_set_filter(tp_world *world, tp_body body, tp_filter filter) {
    BodyId id = bodies_find(&world->bodies, body);
    if (id == GROUND) return false;
    filters_set(&world->bodies, id, filter);
    broad_phase_revisit(&world->broad_phase, &world->bodies, &world->pairs, id);
    return true;
}
