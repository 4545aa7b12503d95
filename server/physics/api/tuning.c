// Changing a world's laws and a body's material between steps.

#include "server/physics/api/world.h"
#include "server/physics/collision/wake.h"

tp_world_def tp_world_get_def(const tp_world *world) {
    return world->step.settings;
}

bool tp_world_tune(tp_world *world, const tp_world_def *def) {
    tp_world_def tuned = world->step.settings;
    tuned.gravity = def->gravity;
    tuned.ground_friction = def->ground_friction;
    tuned.ground_restitution = def->ground_restitution;
    tuned.iterations = def->iterations;
    tuned.sleep = def->sleep;
    if (tp_world_def_check(&tuned).field) return false;

    Vec3 before = vec3_from_public(world->step.settings.gravity),
         after = vec3_from_public(tuned.gravity);
    world->step.settings = tuned;
    world->pairs.has_new_materials = true;
    world->bodies.items[GROUND].friction = tuned.ground_friction;
    world->bodies.items[GROUND].restitution = tuned.ground_restitution;
    for (BodyId id = GROUND + 1; id < world->bodies.count; id++) {
        if (!bodies_has_mass(&world->bodies, id)) continue;
        Body *body = &world->bodies.items[id];
        if (!(world->bodies.flags.items[id] & BODY_WEIGHTLESS))
            body_set_acceleration(body, vec3_add(vec3_sub(body->acceleration, before), after),
                                  body->sleep_threshold >= 0, world->step.seconds);
        wake_body(&world->bodies, &world->pairs, id);
        body->sleep_time = 0;
        world->solver.history.items[id] = (BodyHistory){0};
        broad_phase_follow(&world->broad_phase, &world->step, &world->bodies, id);
    }
    const WorldParts parts = world_parts(world);
    masonry_reweigh(&world->masonry, &parts);
    tree_refit(&world->broad_phase.tree);
    return true;
}

bool tp_body_set_material(tp_world *world, tp_body body, float friction, float restitution) {
    BodyId id = bodies_find(&world->bodies, body);
    tp_body_def def = tp_body_def_default();
    def.friction = friction;
    def.restitution = restitution;
    if (id == GROUND || tp_body_def_check(&def).field) return false;
    world->bodies.items[id].friction = friction;
    world->bodies.items[id].restitution = restitution;
    world->pairs.has_new_materials = true;
    wake_around(&world->bodies, &world->pairs, id);
    return true;
}
