// Making and reading bonds and pieces.

#include "server/physics/api/world.h"

size_t tp_world_bond(tp_world *world, tp_bond_filter *filter, void *context) {
    const WorldParts parts = world_parts(world);
    const size_t made = masonry_bond(&world->masonry, &parts, filter, context);
    for (size_t i = made > 0 ? world->forces.count : 0; i-- > 0;) {
        const AppliedForce force = world->forces.items[i];
        if (!(world->bodies.flags.items[force.id] & BODY_BONDED)) continue;
        array_push(&world->masonry.forces, (Load){force.id, .wrench = {force.force, force.torque}});
        forces_remove(&world->forces, &world->bodies, force.id);
    }
    return made;
}

void world_set_loose(tp_world *world, BodyId id) {
    const WorldParts parts = world_parts(world);
    masonry_cut_loose(&world->masonry, &world->bodies, id);
    masonry_split(&world->masonry, &parts);
}

size_t tp_world_bond_count(const tp_world *world) {
    return world->masonry.bonds.whole_count;
}

void tp_world_visit_bonds(const tp_world *world, tp_bond_visitor *visit, void *context) {
    const Bonds *bonds = &world->masonry.bonds;
    for (size_t i = 0; i < bonds->count; i++) {
        if (bonds->items[i].state == TP_BOND_GONE) continue;
        const tp_bond bond = bond_describe(&bonds->items[i], &world->bodies);
        visit(context, &bond);
    }
}

const tp_bond *tp_world_broken_bonds(const tp_world *world, size_t *count) {
    *count = world->masonry.reported_bonds;
    return world->masonry.bonds.broken.items;
}

bool tp_world_bonds_are_settled(const tp_world *world) {
    return world->masonry.fresh.count == 0
           && stresses_are_settled(&world->masonry.stresses, &world->masonry.pieces);
}

static const Piece *find_piece(const tp_world *world, tp_body body) {
    const BodyId id = bodies_find(&world->bodies, body);
    if (!(world->bodies.flags.items[id] & BODY_BONDED)) return NULL;
    return piece_of(&world->masonry.pieces, &world->bodies, id);
}

bool tp_body_get_piece(const tp_world *world, tp_body body, tp_piece *piece) {
    const Piece *found = find_piece(world, body);
    if (!found) return false;
    *piece = (tp_piece){found->id, found->count, .is_anchored = found->carrier == GROUND};
    if (piece->is_anchored) return true;
    const Body *carrier = &world->bodies.items[found->carrier];
    piece->mass = 1 / carrier->inverse_mass;
    piece->centre = vec3_to_public(carrier->position);
    piece->velocity = vec3_to_public(carrier->velocity);
    piece->angular_velocity = vec3_to_public(carrier->angular_velocity);
    piece->radius = carrier->core_radius;
    return true;
}

size_t tp_body_list_piece(const tp_world *world, tp_body body, tp_body *bodies, size_t capacity) {
    const Piece *piece = find_piece(world, body);
    if (!piece) return 0;
    BodyId id = piece->first;
    for (size_t i = 0; i < piece->count && i < capacity;
         i++, id = world->bodies.members.items[id].next)
        bodies[i] = bodies_handle(&world->bodies, id);
    return piece->count;
}

const tp_body *tp_world_regrouped_bodies(const tp_world *world, size_t *count) {
    *count = world->masonry.reported_bodies;
    return world->masonry.pieces.regrouped.items;
}
