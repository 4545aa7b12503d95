// Adding, removing, reading and pushing bodies.

#include "server/physics/sleep.h"
#include "server/physics/world.h"

tp_body world_handle(const tp_world *world, BodyId id) {
    return id == GROUND ? (tp_body){0} : (tp_body){id - 1, world->bodies.items[id].generation};
}

BodyId world_find(const tp_world *world, tp_body handle) {
    if (handle.index >= world->bodies.count - 1) return GROUND;
    BodyId id = handle.index + 1;
    bool live = !(world->flags.items[id] & BODY_GONE)
                && world->bodies.items[id].generation == handle.generation;
    return live ? id : GROUND;
}

static BodyId take_id(tp_world *world) {
    if (world->free_ids.count > 0) return array_pop(&world->free_ids);
    if (world->bodies.count > TP_MAX_BODIES) return GROUND;
    array_reserve_aligned(&world->bodies, world->bodies.count + 1);
    world->bodies.items[world->bodies.count].generation = 0;
    world->bodies.count++;
    array_resize(&world->flags, world->bodies.count);
    array_resize(&world->solver.efforts, world->bodies.count);
    return (BodyId)world->bodies.count - 1;
}

tp_body tp_world_add_body(tp_world *world, const tp_body_def *def) {
    BodyId id = tp_body_def_check(def).field ? GROUND : take_id(world);
    if (id == GROUND) return (tp_body){0};
    Body *body = &world->bodies.items[id];
    uint32_t generation = body->generation % UINT32_MAX + 1;
    *body = body_from_def(def, vec3_from_public(world->def.gravity));
    body->generation = generation;

    world->body_count++;
    world->flags.items[id] = def->is_static ? BODY_STATIC : BODY_AWAKE;
    if (!def->is_static && !def->feels_gravity) world->flags.items[id] |= BODY_WEIGHTLESS;
    world->solver.efforts.items[id] = (Effort){0};
    if (!def->is_static) array_push(&world->awake, id);
    broad_phase_add(world, id);
    return world_handle(world, id);
}

void world_wake_around(tp_world *world, BodyId id) {
    sleep_wake(world, id);
    for (const Pair *pair; (pair = pairs_revive_one(&world->pairs, world->bodies.items, id));)
        if (pair->touched) sleep_wake(world, pair->a == id ? pair->b : pair->a);
    // The pairs of those that have only just fallen asleep are not dormant yet.
    for (size_t i = 0; world->flags.items[id] & BODY_STATIC && i < world->fell_asleep.count; i++)
        sleep_wake(world, world->fell_asleep.items[i]);
}

/// Its pairs are left active, and the next step drops them because its bounds are empty.
void world_remove(tp_world *world, BodyId id) {
    world_wake_around(world, id);
    broad_phase_remove(world, id);
    world->removed_energy += world_body_energy(world, id);
    world->flags.items[id] = BODY_GONE | BODY_NEW_BOUNDS;
    world->body_count--;
    array_push(&world->retired_ids, id);
}

void world_free_retired_ids(tp_world *world) {
    while (world->retired_ids.count > 0)
        array_push(&world->free_ids, array_pop(&world->retired_ids));
}

bool tp_world_remove_body(tp_world *world, tp_body body) {
    BodyId id = world_find(world, body);
    if (id != GROUND) world_remove(world, id);
    return id != GROUND;
}

bool tp_world_has_body(const tp_world *world, tp_body body) {
    return world_find(world, body) != GROUND;
}

tp_body_state world_body_state(const tp_world *world, BodyId id) {
    const Body *body = &world->bodies.items[id];
    Quat q = body->orientation;
    return (tp_body_state){
        .body = world_handle(world, id),
        .user_data = body->user_data,
        .position = vec3_to_public(body->position),
        .orientation = {q.x, q.y, q.z, q.w},
        .velocity = vec3_to_public(body->velocity),
        .angular_velocity = vec3_to_public(body->angular_velocity),
        .awake = world->flags.items[id] & BODY_AWAKE,
    };
}

bool tp_body_get_state(const tp_world *world, tp_body body, tp_body_state *state) {
    BodyId id = world_find(world, body);
    if (id != GROUND) *state = world_body_state(world, id);
    return id != GROUND;
}

bool tp_body_get_inertia(const tp_world *world, tp_body body, tp_mat3 *inertia) {
    BodyId id = world_find(world, body);
    if (id == GROUND) return false;
    static const Vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int column = 0; column < 3; column++) {
        Vec3 momentum = body_apply_inertia(&world->bodies.items[id], axes[column]);
        for (int row = 0; row < 3; row++) inertia->m[row][column] = vec3_dot(momentum, axes[row]);
    }
    return true;
}

/// Works in doubles, since the square of a finite float may not be finite.
static Vec3 limit_length(Vec3 v, float limit) {
    double x = (double)v.x, y = (double)v.y, z = (double)v.z, length = sqrt(x * x + y * y + z * z);
    return length > (double)limit ? vec3_scale(v, (float)((double)limit / length)) : v;
}

void world_push(tp_world *world, BodyId id, Vec3 impulse, Vec3 point) {
    Body *body = &world->bodies.items[id];
    impulse = limit_length(impulse, 2 * TP_MAX_SPEED / body->inverse_mass);
    Vec3 arm = limit_length(vec3_sub(point, body->position), 4 * TP_WORLD_EXTENT);
    Vec3 spin = body_apply_inverse_inertia(body, vec3_cross(arm, impulse));
    sleep_wake(world, id);
    body->still_time = 0;
    body->velocity =
        limit_length(vec3_add_scaled(body->velocity, impulse, body->inverse_mass), TP_MAX_SPEED);
    body->angular_velocity = limit_length(vec3_add(body->angular_velocity, spin), TP_MAX_SPIN);
    broad_phase_follow(world, id);
}

bool tp_body_apply_impulse(tp_world *world, tp_body body, tp_vec3 impulse, tp_vec3 point) {
    BodyId id = world_find(world, body);
    if (world->flags.items[id] & BODY_STATIC) return false;
    if (!vec3_is_finite(vec3_from_public(impulse)) || !vec3_is_finite(vec3_from_public(point)))
        return false;
    world_push(world, id, vec3_from_public(impulse), vec3_from_public(point));
    tree_refit(&world->broad_phase.tree);
    return true;
}
