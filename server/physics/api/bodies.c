// Adding, removing, reading and pushing bodies.

#include <float.h>

#include "server/physics/api/world.h"
#include "server/physics/collision/wake.h"
#include "server/physics/dynamics/filters.h"
#include "server/physics/dynamics/limit.h"

static BodyFlags first_flags(const tp_body_def *def, const Body *body) {
    if (def->is_static) return MOTION_STATIC;
    if (def->is_kinematic) return MOTION_KINEMATIC | (body_is_moving(body) ? BODY_AWAKE : 0);
    BodyFlags flags = MOTION_DYNAMIC | BODY_AWAKE;
    if (!def->feels_gravity) flags |= BODY_WEIGHTLESS;
    if (body_is_forced(body)) flags |= BODY_FORCED;
    return flags;
}

tp_body tp_world_add_body(tp_world *world, const tp_body_def *def) {
    if (tp_body_def_check(def).field) return (tp_body){0};
    if (def->locked_axes && joints_are_full(&world->bodies.joints)) return (tp_body){0};
    Shape shape = shape_from_def(def->shape);
    if (shape.kind == MESH_SHAPE && !def->is_static) shape_centre_on_origin(&shape);
    Body body = body_from_def(def, &shape, &world->step);
    BodyId id = bodies_add(&world->bodies, &body, &shape, first_flags(def, &body));
    if (id == GROUND) return (tp_body){0};
    if (def->is_sensor) world->bodies.flags.items[id] |= BODY_SENSOR;
    filters_set(&world->bodies, id, def->filter);
    world->bodies.extras.items[id].rolling_resistance = def->rolling_resistance;
    world->bodies.extras.items[id].mortar = def->mortar;
    if (def->mortar > 0) array_push(&world->masonry.fresh, id);
    world->solver.has_rolling |= def->rolling_resistance > 0;
    array_resize(&world->solver.history, world->bodies.count);
    world->solver.history.items[id] = (BodyHistory){0};
    broad_phase_add(&world->broad_phase, &world->step, &world->bodies, id);
    if (bodies_is_dynamic(&world->bodies, id) && def->locked_axes) {
        Joint lock = joint_lock(world->bodies.items, id, def->locked_axes);
        world_add_joint(world, &lock);
    }
    return bodies_handle(&world->bodies, id);
}

/// Its pairs are left active, and the next step drops them because its bounds are empty.
void world_remove(tp_world *world, BodyId id) {
    world_set_loose(world, id);
    for (uint32_t link; (link = joints_first_link(&world->bodies.joints, id)) != NO_JOINT_LINK;)
        world_remove_joint(world, link / 2);
    wake_around(&world->bodies, &world->pairs, id);
    broad_phase_remove(&world->broad_phase, &world->bodies, id);
    world->removed_energy += world_body_energy(world, id);
    forces_remove(&world->forces, &world->bodies, id);
    bodies_remove(&world->bodies, id);
}

bool tp_world_remove_body(tp_world *world, tp_body body) {
    BodyId id = bodies_find(&world->bodies, body);
    if (id != GROUND) world_remove(world, id);
    return id != GROUND;
}

bool tp_world_has_body(const tp_world *world, tp_body body) {
    return bodies_find(&world->bodies, body) != GROUND;
}

tp_body_state world_body_state(const tp_world *world, BodyId id) {
    const Body *body = &world->bodies.items[id];
    const Shape *shape = bodies_shape(&world->bodies, id);
    Transform origin = {body->position, body->orientation};
    if (shape->geometry || vec3_dot(shape->centre, shape->centre) > 0)
        origin = shape_origin_from_centre(shape, origin);
    Quat q = origin.orientation;
    return (tp_body_state){
        .body = bodies_handle(&world->bodies, id),
        .user_data = body->user_data,
        .position = vec3_to_public(origin.position),
        .orientation = {q.x, q.y, q.z, q.w},
        .velocity = vec3_to_public(body->velocity),
        .angular_velocity = vec3_to_public(body->angular_velocity),
        .awake = world->bodies.flags.items[id] & BODY_AWAKE,
    };
}

bool tp_body_get_state(const tp_world *world, tp_body body, tp_body_state *state) {
    BodyId id = bodies_find(&world->bodies, body);
    if (id != GROUND) *state = world_body_state(world, id);
    return id != GROUND;
}

bool tp_body_get_inertia(const tp_world *world, tp_body body, tp_mat3 *inertia) {
    BodyId id = bodies_find(&world->bodies, body);
    if (id == GROUND) return false;
    static const Vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const Body own = world_unanchored(world, id);
    for (int column = 0; column < 3; column++) {
        Vec3 momentum = body_apply_inertia(&own, axes[column]);
        for (int row = 0; row < 3; row++) inertia->m[row][column] = vec3_dot(momentum, axes[row]);
    }
    return true;
}

void world_push(tp_world *world, BodyId id, Vec3 impulse, Vec3 point) {
    Body *body = &world->bodies.items[id];
    const Vec3 arm = vec3_limit(vec3_sub(point, body->position), 4 * TP_WORLD_EXTENT);
    const BodyId mover = bodies_mover(&world->bodies, id);
    impulse = vec3_limit(impulse, 2 * TP_MAX_SPEED / world_unanchored(world, mover).inverse_mass);
    if (world->bodies.flags.items[id] & BODY_BONDED) {
        if (vec3_dot(impulse, impulse) >= FLT_MIN)
            array_push(&world->masonry.pushes,
                       (Load){id, .wrench = {impulse, vec3_cross(arm, impulse)}});
        return;
    }
    wake_body(&world->bodies, &world->pairs, id);
    body->sleep_time = 0;
    body_push(body, impulse, arm);
    broad_phase_follow(&world->broad_phase, &world->step, &world->bodies, id);
}

void world_end_pushes(tp_world *world) {
    const WorldParts parts = world_parts(world);
    masonry_push(&world->masonry, &parts);
    tree_refit(&world->broad_phase.tree);
}

bool tp_body_apply_impulse(tp_world *world, tp_body body, tp_vec3 impulse, tp_vec3 point) {
    BodyId id = bodies_find(&world->bodies, body);
    if (!bodies_has_mass(&world->bodies, id)) return false;
    if (!vec3_is_finite(vec3_from_public(impulse)) || !vec3_is_finite(vec3_from_public(point)))
        return false;
    tp_world_bond(world, NULL, NULL);
    world_push(world, id, vec3_from_public(impulse), vec3_from_public(point));
    world_end_pushes(world);
    return true;
}

/// A bonded body's is a load on its bonds, and goes to whatever moves it once they have been tried.
static bool apply_force(tp_world *world, BodyId id, Vec3 force, Vec3 arm, Vec3 torque) {
    Bodies *bodies = &world->bodies;
    if (!bodies_has_mass(bodies, id) || !vec3_is_finite(force) || !vec3_is_finite(arm)
        || !vec3_is_finite(torque))
        return false;
    const BodyId mover = bodies_mover(bodies, id);
    if (bodies->flags.items[id] & BODY_BONDED) {
        const float most =
            2 * TP_MAX_SPEED * world->step.rate / world_unanchored(world, mover).inverse_mass;
        const Wrench load = {vec3_limit(force, most), vec3_limit(torque, TP_MAX_TORQUE)};
        array_push(&world->masonry.forces,
                   (Load){id, .wrench = wrench_from(load, vec3_limit(arm, 4 * TP_WORLD_EXTENT))});
    } else {
        forces_add(&world->forces, &world->step, bodies, id, force, arm, torque);
    }
    wake_body(bodies, &world->pairs, mover);
    bodies->items[mover].sleep_time = 0;
    return true;
}

bool tp_body_apply_force(tp_world *world, tp_body body, tp_vec3 force, tp_vec3 point) {
    BodyId id = bodies_find(&world->bodies, body);
    Vec3 arm = vec3_sub(vec3_from_public(point), world->bodies.items[id].position);
    return apply_force(world, id, vec3_from_public(force), arm, vec3(0, 0, 0));
}

bool tp_body_apply_torque(tp_world *world, tp_body body, tp_vec3 torque) {
    return apply_force(world, bodies_find(&world->bodies, body), vec3(0, 0, 0), vec3(0, 0, 0),
                       vec3_from_public(torque));
}
