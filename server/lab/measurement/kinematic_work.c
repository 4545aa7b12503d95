// An impulse P from a body whose velocity at that point is v does the work P . v. The physics gives
// a step's whole impulse, but not when in the step it came, nor a contact's friction before the
// end.
#include "server/lab/measurement/kinematic_work.h"

#include "server/lab/measurement/touch.h"
#include "server/scene/convert.h"

typedef struct {
    const Game *game;
    Work work;
} WorkSum;

static bool is_kinematic(const Game *game, uint64_t id) {
    return game_has_body(game, (EntityId)id) && game->entities.items[id].is_kinematic;
}

/// With the pose of its centre of mass, about which it turns.
static EntityState centre_state(const Game *game, EntityId id) {
    EntityState state = game_entity_state(game, id);
    state.pose = entity_centre_pose(&game->entities.items[id], state.pose);
    return state;
}

/// In the middle of the step, of the body's point that is now at `point`.
static Vec3 mean_velocity_at(const EntityState *body, tp_vec3 point) {
    Vec3 spin = body->angular_velocity;
    Vec3 turning = vec3_cross(spin, vec3_sub(vec3_from_physics(point), body->pose.position));
    return vec3_add(body->velocity,
                    vec3_add_scaled(turning, vec3_cross(spin, turning), -TICK_SECONDS / 2));
}

/// m/s by which `velocity` may have differed in the step, as the driver turned and as the other
/// body, which may be NO_ENTITY, took the point with it.
static float velocity_margin(const Game *game, const EntityState *driver, Vec3 velocity,
                             EntityId other) {
    float speed = vec3_length(velocity);
    if (other != NO_ENTITY && game->entities.items[other].is_alive)
        speed += vec3_distance(game_entity_state(game, other).velocity, velocity);
    return vec3_length(driver->angular_velocity) * speed * TICK_SECONDS;
}

/// Of the pair. The other body may have left the world.
static float most_friction(const Game *game, EntityId driver, EntityId other) {
    tp_body_details own, others = {.friction = TP_MAX_FRICTION};
    tp_body_get_details(game->world, game->entities.items[driver].body, &own);
    tp_body_get_details(game->world, game->entities.items[other].body, &others);
    return sqrtf(own.friction * others.friction);
}

static void add_contact(void *context, const tp_contact *contact) {
    WorkSum *sum = context;
    const Game *game = sum->game;
    if (contact_is_with_ground(contact)) return;
    bool is_first = is_kinematic(game, contact->user_data_a);
    if (!is_first && !is_kinematic(game, contact->user_data_b)) return;
    EntityId id = (EntityId)(is_first ? contact->user_data_a : contact->user_data_b);
    EntityId other = (EntityId)(is_first ? contact->user_data_b : contact->user_data_a);
    EntityState driver = centre_state(game, id);
    float sign = is_first ? 1 : -1, friction = most_friction(game, id, other);
    Vec3 normal = vec3_scale(vec3_from_physics(contact->normal), sign), mean = {0};
    float weights = 0, most = -INFINITY;  // m/s: the most work that 1 N s of the normal can bring
    for (int i = 0; i < contact->point_count; i++) {
        Vec3 velocity = mean_velocity_at(&driver, contact->points[i].position);
        float weight = float_max(contact->points[i].force, 1e-9f);
        weights += weight;
        mean = vec3_lerp(mean, velocity, weight / weights);
        most = float_max(most, vec3_dot(normal, velocity)
                                   + friction * vec3_length(vec3_cross(normal, velocity)));
    }
    most += (1 + friction) * velocity_margin(game, &driver, mean, other);
    float estimate = contact->impulse * vec3_dot(normal, mean)
                     + sign * vec3_dot(vec3_from_physics(contact->friction), mean) * TICK_SECONDS;
    sum->work.estimate += (double)estimate;
    sum->work.margin += (double)float_max(contact->impulse * most - estimate, 0);
}

/// Those by a body that has left the world with its contacts, as a fireball does when it bursts.
static void allow_for_hits(WorkSum *sum) {
    const Game *game = sum->game;
    size_t count;
    const tp_contact_event *hits = tp_world_contact_events(game->world, &count);
    for (size_t i = 0; i < count; i++) {
        const EntityId ids[] = {(EntityId)hits[i].user_data_a, (EntityId)hits[i].user_data_b};
        for (int side = 0; side < 2 && hits[i].a.generation != 0; side++) {
            if (!is_kinematic(game, ids[side]) || game->entities.items[ids[!side]].is_alive)
                continue;
            EntityState driver = centre_state(game, ids[side]);
            sum->work.margin +=
                (double)(hits[i].impulse * (1 + most_friction(game, ids[side], ids[!side]))
                         * vec3_length(mean_velocity_at(&driver, hits[i].point)));
        }
    }
}

/// The joint's force and torque are those on `b`, and the opposite ones act on `a`.
static void add_joint(WorkSum *sum, const tp_joint_state *state, EntityId id) {
    const Joint *joint = &sum->game->joints.items[state->user_data];
    EntityState driver = centre_state(sum->game, id);
    Vec3 force = vec3_from_physics(state->force);
    Vec3 velocity = mean_velocity_at(&driver, state->anchor_b);
    float power = vec3_dot(force, velocity)
                  + vec3_dot(vec3_from_physics(state->torque), driver.angular_velocity);
    sum->work.estimate += (double)((joint->a.body == id ? power : -power) * TICK_SECONDS);
    sum->work.margin +=
        (double)(vec3_length(force) * TICK_SECONDS
                 * velocity_margin(sum->game, &driver, velocity, joint_other(joint, id)));
}

static void add_broken_joints(WorkSum *sum) {
    size_t count;
    const tp_joint_state *broken = tp_world_broken_joints(sum->game->world, &count);
    for (size_t i = 0; i < count; i++) {
        const Joint *joint = &sum->game->joints.items[broken[i].user_data];
        if (is_kinematic(sum->game, joint->a.body)) add_joint(sum, &broken[i], joint->a.body);
        if (is_kinematic(sum->game, joint->b.body)) add_joint(sum, &broken[i], joint->b.body);
    }
}

Work kinematic_work(const Game *game, const EntityStates *moved) {
    WorkSum sum = {.game = game};
    bool has_driver = false;
    for (size_t i = 0; i < moved->count; i++) {
        EntityId body = moved->items[i].id;
        if (!game->entities.items[body].is_kinematic) continue;
        has_driver = true;
        for (JointId id = joints_first(&game->joints, body); id != NO_JOINT;
             id = joints_next(&game->joints, id, body)) {
            tp_joint_state state;
            if (tp_joint_get_state(game->world, game->joints.items[id].handle, &state))
                add_joint(&sum, &state, body);
        }
    }
    if (!has_driver) return sum.work;
    tp_world_visit_contacts(game->world, false, add_contact, &sum);
    allow_for_hits(&sum);
    add_broken_joints(&sum);
    return sum.work;
}
