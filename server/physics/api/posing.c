// Showing, in a world that is never stepped, what was worked out elsewhere.

#include "server/physics/api/world.h"

static bool is_in_range(const tp_body_state *state, const Shape *shape) {
    tp_body_def def = tp_body_def_default();
    def.shape.offset = vec3_to_public(shape->centre);
    def.position = state->position;
    def.orientation = state->orientation;
    def.velocity = state->velocity;
    def.angular_velocity = state->angular_velocity;
    return !tp_body_def_check(&def).field;
}

static void stop_body(tp_world *world, BodyId id) {
    Body *body = &world->bodies.items[id];
    body->velocity = body->angular_velocity = body->midpoint_delta = vec3(0, 0, 0);
    body->next_sleeper = id;
    world->bodies.flags.items[id] &= (BodyFlags)~BODY_AWAKE;
}

static void pose_body(tp_world *world, BodyId id, const tp_body_state *state) {
    Body *body = &world->bodies.items[id];
    body_set_pose(body, bodies_shape(&world->bodies, id), state->position, state->orientation);
    if (state->awake) {
        body->velocity = vec3_from_public(state->velocity);
        body->angular_velocity = vec3_from_public(state->angular_velocity);
        world->bodies.flags.items[id] |= BODY_AWAKE;
    }
    Ids *awake =
        bodies_is_dynamic(&world->bodies, id) ? &world->bodies.awake : &world->bodies.kinematic;
    Ids *list = state->awake ? awake : &world->bodies.fell_asleep;
    array_push(list, id);
    broad_phase_follow(&world->broad_phase, &world->step, &world->bodies, id);
}

void tp_world_pose(tp_world *world, const tp_body_state *states, size_t count) {
    const WorldParts parts = world_parts(world);
    for (BodyId id = GROUND + 1; world->masonry.bonds.whole_count > 0; id++)
        masonry_cut_loose(&world->masonry, &world->bodies, id);
    masonry_split(&world->masonry, &parts);
    array_clear(&world->masonry.fresh);
    array_clear(&world->bodies.carried);
    for (size_t i = 0; i < world->bodies.awake.count; i++)
        stop_body(world, world->bodies.awake.items[i]);
    for (size_t i = 0; i < world->bodies.kinematic.count; i++)
        stop_body(world, world->bodies.kinematic.items[i]);
    array_clear(&world->bodies.awake);
    array_clear(&world->bodies.kinematic);
    array_clear(&world->bodies.fell_asleep);
    for (size_t i = 0; i < count; i++) {
        BodyId id = bodies_find(&world->bodies, states[i].body);
        if (!(world->bodies.flags.items[id] & MOTION_STATIC)
            && is_in_range(&states[i], bodies_shape(&world->bodies, id)))
            pose_body(world, id, &states[i]);
    }
    world->bodies.still_awake = world->bodies.awake.count;
    world->bodies.still_kinematic = world->bodies.kinematic.count;
    bodies_report_placed(&world->bodies);
    tree_refit(&world->broad_phase.tree);

    // With no pairs to drop, the ids of removed bodies are free at once.
    broad_phase_forget_changes(&world->broad_phase, &world->bodies);
    bodies_free_retired_ids(&world->bodies);
}
