// Reading a body's shape, and taking parts away from its compound.

#include "server/physics/api/world.h"
#include "server/physics/geometry/compound.h"

bool tp_body_get_shape(const tp_world *world, tp_body body, tp_shape *shape) {
    BodyId id = bodies_find(&world->bodies, body);
    if (id != GROUND) *shape = shape_to_def(bodies_shape(&world->bodies, id));
    return id != GROUND;
}

/// Its joints and the forces on it stay where they are, as its centre and its axes move.
static void reshape(tp_world *world, BodyId id, const Shape *shape, double mass_share) {
    Bodies *bodies = &world->bodies;
    Body *body = &bodies->items[id];
    const Body before = *body;
    double energy = world_body_energy(world, id);
    Vec3 shift = body_reshape(body, bodies_shape(bodies, id), shape);
    if (bodies_is_dynamic(bodies, id))
        body_scale_mass(body, shape, mass_share, world->step.seconds);
    body->shape = shapes_acquire(&bodies->shapes, shape);
    shapes_release(&bodies->shapes, before.shape);
    world->removed_energy += energy - world_body_energy(world, id);

    for (uint32_t link = joints_first_link(&bodies->joints, id); link != NO_JOINT_LINK;
         link = joints_next_link(&bodies->joints, link)) {
        joint_follow_centre(&bodies->joints.items[link / 2], bodies->items, link % 2,
                            before.orientation, shift);
        bodies->joints.changes++;
    }
    if (body->applied > 0) {
        AppliedForce *sum = &world->forces.items[body->applied - 1];
        Vec3 force = sum->force;
        sum->force = vec3(0, 0, 0);
        forces_add(&world->forces, &world->step, bodies, id, force, vec3_negate(shift), sum->force);
    }
    world_note_placed(world, id);
}

bool tp_body_remove_parts(tp_world *world, tp_body body, const uint32_t *ids, size_t count) {
    BodyId id = bodies_find(&world->bodies, body);
    const Shape *old = bodies_shape(&world->bodies, id);
    if (old->kind != COMPOUND_SHAPE) return false;
    bool changes = false;
    for (size_t i = 0; i < count; i++) {
        if (ids[i] >= shape_compound(old)->part_count) return false;
        changes |= compound_has_part(shape_compound(old), ids[i]);
    }
    if (!changes) return true;
    tp_shape def = shape_to_def(old);
    def.geometry = compound_without(old->geometry, ids, count);
    if (!def.geometry) return false;
    Shape shape = shape_from_def(def);
    const double share = compound_mass(def.geometry) / compound_mass(old->geometry);
    world_set_loose(world, id);
    reshape(world, id, &shape, share);
    geometry_release(def.geometry);
    return true;
}
