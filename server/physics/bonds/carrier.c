#include "server/physics/bonds/carrier.h"

#include "server/physics/collision/wake.h"
#include "server/physics/dynamics/limit.h"
#include "server/physics/geometry/inertia.h"

static const Vec3 AXES[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/// Its centre is from the first member's, in world axes. Returns its mass.
static double find_inertia(const Bodies *bodies, BodyId first, Shape *shape) {
    Moments moments = {0};
    for (BodyId id = first; id != GROUND; id = bodies->members.items[id].next) {
        const Body *body = &bodies->items[id];
        const Double3 centre = double3_from(body_apart(&bodies->items[first], body)),
                      inertia = double3_from(bodies_shape(bodies, id)->unit_inertia);
        const double mass = 1 / (double)body->inverse_mass;
        moments_add_solid(&moments, centre, body->orientation, inertia, mass);
    }
    shape_set_inertia(shape, &moments, (Double3){0});
    return moments.sum[MOMENT_MASS];
}

/// Fixes each member's pose in the carrier's axes, and finds a box that holds them.
static void fix_members(Bodies *bodies, BodyId first, const Body *carrier, Shape *shape) {
    const Quat back = quat_conjugate(carrier->orientation);
    shape->inner_radius = INFINITY;
    for (BodyId id = first; id != GROUND; id = bodies->members.items[id].next) {
        const Body *body = &bodies->items[id];
        const Transform pose = bodies->members.items[id].pose =
            (Transform){quat_rotate(back, body_apart(carrier, body)),
                        quat_normalise(quat_mul(back, body->orientation))};
        Vec3 reach = vec3_add_scaled(vec3_abs(pose.position), vec3(1, 1, 1), body->radius);
        for (int i = 0; i < 3; i++)
            reach = vec3_add(
                reach, vec3_abs(quat_rotate(pose.orientation, vec3_mul(body->half, AXES[i]))));
        shape->half = vec3_max(shape->half, reach);
        shape->inner_radius = float_min(shape->inner_radius, body->inner_radius);
    }
    shape->outer_radius = vec3_length(shape->half);
}

/// Velocities are summed against the first member's, so that a piece which is fast does not gain a
/// spin from rounding.
static void take_motion(const Bodies *bodies, BodyId first, Body *carrier) {
    const Vec3 base = bodies->items[first].velocity;
    Double3 momentum = {0}, angular = {0};
    double linear_decay = 0, angular_decay = 0, total = 0;
    for (BodyId id = first; id != GROUND; id = bodies->members.items[id].next) {
        const Body *body = &bodies->items[id];
        const double mass = 1 / (double)body->inverse_mass;
        const Double3 own = double3_scale(double3_from(vec3_sub(body->velocity, base)), mass);
        momentum = double3_add(momentum, own);
        angular = double3_add(
            double3_add(angular, double3_from(body_apply_inertia(body, body->angular_velocity))),
            double3_cross(double3_from(body_apart(carrier, body)), own));
        linear_decay += mass * (double)body->linear_decay;
        angular_decay += mass * (double)body->angular_decay;
        total += mass;
        if (body->sleep_threshold < 0) carrier->sleep_threshold = -1;
    }
    carrier->velocity =
        vec3_limit(vec3_add(base, double3_round(double3_scale(momentum, 1 / total))), TP_MAX_SPEED);
    carrier->angular_velocity =
        vec3_limit(body_apply_inverse_inertia(carrier, double3_round(angular)), TP_MAX_SPIN);
    carrier->linear_decay = (float)(linear_decay / total);
    carrier->angular_decay = (float)(angular_decay / total);
    carrier->midpoint_delta = bodies->items[first].midpoint_delta;
}

void carrier_create(const WorldParts *world, Piece *piece) {
    Bodies *bodies = world->bodies;
    Shape shape = {.kind = BOX_SHAPE};
    const double mass = find_inertia(bodies, piece->first, &shape);
    Body body = {.orientation = quat_normalise(shape.axes), .move_fraction = 1};
    body_place_from(&body, &bodies->items[piece->first], shape.centre);
    shape.centre = vec3(0, 0, 0);
    shape.axes = quat_identity();
    fix_members(bodies, piece->first, &body, &shape);
    body_set_shape(&body, &shape);
    body_set_mass(&body, &shape, (float)mass);
    take_motion(bodies, piece->first, &body);

    const BodyId id = piece->carrier =
        bodies_add(bodies, &body, &shape, MOTION_DYNAMIC | BODY_AWAKE | BODY_CARRIER);
    array_resize(&bodies->members, bodies->count)[id] = (Member){.next = piece->first};
    BodyHistory *history = array_resize(&world->solver->history, bodies->count);
    history[id] = history[piece->first];
    for (BodyId each = piece->first; each != GROUND; each = bodies->members.items[each].next) {
        bodies->members.items[each].carrier = id;
        bodies->extras.items[id].rolling_resistance =
            float_max(bodies->extras.items[id].rolling_resistance,
                      bodies->extras.items[each].rolling_resistance);
    }
    piece->is_uneven = carrier_sum_forces(bodies, id, world->step->seconds);
    carrier_share_velocity(bodies, id);
}

static void move_joint(Bodies *bodies, uint32_t link, BodyId to) {
    Joint *joint = &bodies->joints.items[link / 2];
    const Body *from = &bodies->items[joint->body[link % 2]];
    joints_move_end(&bodies->joints, link, to);
    joint_follow_centre(joint, bodies->items, link % 2, from->orientation,
                        body_apart(from, &bodies->items[to]));
    bodies->flags.items[to] |= BODY_JOINTED;
}

void carrier_remove(const WorldParts *world, BodyId carrier) {
    Bodies *bodies = world->bodies;
    BodyHistory *history = world->solver->history.items;
    wake_body(bodies, world->pairs, carrier);
    for (uint32_t link; (link = joints_first_link(&bodies->joints, carrier)) != NO_JOINT_LINK;)
        move_joint(bodies, link, bodies->joints.items[link / 2].member[link % 2]);
    for (BodyId id = carrier; (id = bodies->members.items[id].next) != GROUND;) {
        history[id] = history[carrier];
        if (joints_first_link(&bodies->joints, id) == NO_JOINT_LINK)
            bodies->flags.items[id] &= ~(BodyFlags)BODY_JOINTED;
    }
    bodies_remove(bodies, carrier);
}

void carrier_take_joints(Bodies *bodies, BodyId member) {
    const BodyId carrier = bodies_mover(bodies, member);
    if (carrier == member) return;
    for (uint32_t link = joints_first_link(&bodies->joints, member), next; link != NO_JOINT_LINK;
         link = next) {
        next = joints_next_link(&bodies->joints, link);
        if (bodies_mover(bodies, bodies->joints.items[link / 2].member[1 - link % 2]) != carrier)
            move_joint(bodies, link, carrier);
    }
}

bool carrier_sum_forces(Bodies *bodies, BodyId carrier, float seconds) {
    Body *whole = &bodies->items[carrier];
    const BodyId first = bodies->members.items[carrier].next;
    const Vec3 base = bodies->items[first].acceleration;
    Wrench extra = {0};
    bool is_uneven = false;
    whole->force = vec3(0, 0, 0);
    for (BodyId id = first; id != GROUND; id = bodies->members.items[id].next) {
        const Body *body = &bodies->items[id];
        const Wrench own = {vec3_scale(vec3_sub(body->acceleration, base), 1 / body->inverse_mass),
                            body->torque};
        extra = wrench_add_scaled(extra, wrench_from(own, body_apart(whole, body)), 1);
        whole->force = vec3_add(whole->force, body->force);
        is_uneven |= vec3_length(own.force) + vec3_length(own.torque) > 0;
    }
    whole->torque = extra.torque;
    body_set_acceleration(whole, vec3_add_scaled(base, extra.force, whole->inverse_mass),
                          whole->sleep_threshold >= 0, seconds);
    bodies->flags.items[carrier] &= ~(BodyFlags)BODY_FORCED;
    if (body_is_forced(whole)) bodies->flags.items[carrier] |= BODY_FORCED;
    return is_uneven;
}

void carrier_share_velocity(Bodies *bodies, BodyId carrier) {
    for (BodyId id = carrier; (id = bodies->members.items[id].next) != GROUND;)
        bodies_take_velocity(bodies, id);
}
