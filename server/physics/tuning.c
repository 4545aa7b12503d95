// Changing a world's laws and a body's material between steps.

#include "server/physics/sleep.h"
#include "server/physics/world.h"

tp_world_def tp_world_get_def(const tp_world *world) {
    return world->def;
}

bool tp_world_tune(tp_world *world, const tp_world_def *def) {
    tp_world_def tuned = world->def;
    tuned.gravity = def->gravity;
    tuned.ground_friction = def->ground_friction;
    tuned.ground_restitution = def->ground_restitution;
    tuned.iterations = def->iterations;
    tuned.sleep = def->sleep;
    if (tp_world_def_check(&tuned).field) return false;

    Vec3 before = vec3_from_public(world->def.gravity), after = vec3_from_public(tuned.gravity);
    world->def = tuned;
    world->bodies.items[GROUND].friction = tuned.ground_friction;
    world->bodies.items[GROUND].restitution = tuned.ground_restitution;
    for (BodyId id = GROUND + 1; id < world->bodies.count; id++) {
        if (world->flags.items[id] & (BODY_GONE | BODY_STATIC)) continue;
        Body *body = &world->bodies.items[id];
        if (!(world->flags.items[id] & BODY_WEIGHTLESS))
            body_set_acceleration(body, vec3_add(vec3_sub(body->acceleration, before), after),
                                  body->sleep_speed >= 0);
        sleep_wake(world, id);
        body->still_time = 0;
        world->solver.efforts.items[id] = (Effort){0};
        broad_phase_follow(world, id);
    }
    tree_refit(&world->broad_phase.tree);
    return true;
}

bool tp_body_set_material(tp_world *world, tp_body body, float friction, float restitution) {
    BodyId id = world_find(world, body);
    tp_body_def def = tp_body_def_default();
    def.friction = friction;
    def.restitution = restitution;
    if (id == GROUND || tp_body_def_check(&def).field) return false;
    world->bodies.items[id].friction = friction;
    world->bodies.items[id].restitution = restitution;
    world_wake_around(world, id);
    return true;
}
