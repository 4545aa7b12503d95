#include "server/physics/warm_start.h"

#include "server/physics/world.h"

/// The force, and its torque about the centre of pressure, on B.
static Wrench wrench_of(const Manifold *manifold) {
    ContactFrame frame = contact_frame(manifold->normal);
    Wrench wrench = {manifold->friction_force, vec3_scale(manifold->normal, manifold->twist)};
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        Vec3 push = vec3_scale(manifold->normal, manifold->force[i]);
        wrench.force = vec3_add(wrench.force, push);
        wrench.torque =
            vec3_add(wrench.torque, vec3_cross(manifold_point(manifold, &frame, i), push));
    }
    return wrench;
}

static void add_wrench(const tp_world *world, Wrench *sums, BodyId id, Wrench wrench, Vec3 arm,
                       float sign) {
    if (world->flags.items[id] & BODY_STATIC) return;
    Wrench *sum = &sums[world->solver.row_of.items[id]];
    sum->force = vec3_add_scaled(sum->force, wrench.force, sign);
    sum->torque =
        vec3_add_scaled(sum->torque, vec3_add(wrench.torque, vec3_cross(arm, wrench.force)), sign);
}

/// Scaled by s, the forces change the energy over a substep h by h (s power + s^2 h growth / 2).
static float share_to_keep(const tp_world *world, const Island *island, const Wrench *sums) {
    const BodyId *ids = island_bodies(world, island);
    float substep = STEP_SECONDS / (float)island->substeps;
    double power = 0, growth = 0, mass = 0;
    for (size_t i = 0; i < island->body_count; i++) {
        const Body *body = &world->bodies.items[ids[i]];
        Vec3 force = sums[i].force, torque = sums[i].torque;
        Vec3 velocity = vec3_add_scaled(body->velocity, body->acceleration, substep);
        mass += (double)(1 / body->inverse_mass);
        power += (double)(vec3_dot(force, velocity) + vec3_dot(torque, body->angular_velocity));
        growth += (double)(vec3_dot(force, force) * body->inverse_mass
                           + vec3_dot(torque, body_apply_inverse_inertia(body, torque)));
    }
    // What sways under a heavy load, or is wedged fast, needs all of its forces.
    double added = (double)substep * (power + 0.5 * (double)substep * growth);
    double impact = 0.5 * mass * (double)(IMPACT_SPEED * IMPACT_SPEED);
    if (added <= impact || island->start_energy <= impact) return 1;
    return power < 0 ? (float)(-power / ((double)substep * growth)) : 0;
}

void warm_start_temper(tp_world *world, const Island *island, Wrenches *scratch) {
    array_clear(scratch);
    Wrench *sums = array_resize(scratch, island->body_count);
    for (uint32_t i = 0; i < island->body_count; i++)
        world->solver.row_of.items[island_bodies(world, island)[i]] = i;
    for (size_t i = 0; i < island->contact_count; i++) {
        const Contact *contact = island_contact(world, island, i);
        const Manifold *manifold = &world->pairs.manifolds.items[contact->slot];
        Wrench wrench = wrench_of(manifold);
        add_wrench(world, sums, contact->a, wrench, manifold->arm_a, -1);
        add_wrench(world, sums, contact->b, wrench, manifold->arm_b, 1);
    }

    float share = share_to_keep(world, island, sums);
    for (size_t i = 0; share < 1 && i < island->contact_count; i++) {
        Manifold *manifold = &world->pairs.manifolds.items[island_contact(world, island, i)->slot];
        for (int j = 0; j < MANIFOLD_POINTS; j++) manifold->force[j] *= share;
        manifold->friction_force = vec3_scale(manifold->friction_force, share);
        manifold->twist *= share;
    }
}
