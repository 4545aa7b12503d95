// Reading what the solver works with: contacts, bounds, islands and moves.

#include "server/physics/api/world.h"

typedef struct {
    const tp_world *world;
    tp_contact_visitor *visit;
    void *context;
} Visit;

static void visit_manifold(const Visit *visit, const Pair *pair, const Manifold *manifold) {
    const tp_world *world = visit->world;
    const Body *a = &world->bodies.items[pair->a], *b = &world->bodies.items[pair->b];
    tp_contact contact = {.a = bodies_handle(&world->bodies, pair->a),
                          .b = bodies_handle(&world->bodies, pair->b),
                          .user_data_a = a->user_data,
                          .user_data_b = b->user_data,
                          .normal = vec3_to_public(manifold->normal),
                          .impulse = manifold->impulse,
                          .friction = vec3_to_public(manifold->friction_force)};
    ContactFrame frame = contact_frame(manifold->normal);
    Vec3 centre = vec3_add(b->position, manifold->arm_b);
    for (int i = 0; i < MANIFOLD_POINTS; i++) {
        if (manifold->gap[i] >= 0.5f * NO_GAP) continue;
        contact.points[contact.point_count++] = (tp_contact_point){
            vec3_to_public(vec3_add(centre, manifold_point(manifold, &frame, i))), manifold->gap[i],
            manifold->force[i]};
    }
    if (contact.point_count > 0) visit->visit(visit->context, &contact);
}

static void visit_pair(const Visit *visit, const Pair *pair) {
    const tp_world *world = visit->world;
    if (!pair->touched
        || (world->bodies.flags.items[pair->a] | world->bodies.flags.items[pair->b]) & BODY_GONE
        || world->bodies.extras.items[pair->a].is_placed
        || world->bodies.extras.items[pair->b].is_placed)
        return;
    for (uint32_t slot = pair->slot; slot != NO_SLOT; slot = pairs_next_slot(&world->pairs, slot))
        if (manifold_is_used(&world->pairs.manifolds.items[slot]))
            visit_manifold(visit, pair, &world->pairs.manifolds.items[slot]);
}

void tp_world_visit_contacts(const tp_world *world, bool sleeping_too, tp_contact_visitor *visit,
                             void *context) {
    const Pairs *pairs = &world->pairs;
    Visit each = {world, visit, context};
    for (int kind = 0; kind < PAIR_KIND_COUNT; kind++)
        for (size_t i = 0; i < pairs->active[kind].count; i++)
            visit_pair(&each, &pairs->active[kind].items[i]);
    for (size_t id = 0; sleeping_too && id < pairs->first_dormant.count; id++) {
        for (uint32_t link = pairs->first_dormant.items[id]; link != NO_DORMANT_LINK;) {
            const DormantPair *dormant = &pairs->dormant.items[link / 2];
            if (link % 2) visit_pair(&each, &dormant->pair);
            link = dormant->next[link % 2];
        }
    }
}

bool tp_body_get_details(const tp_world *world, tp_body body, tp_body_details *details) {
    BodyId id = bodies_find(&world->bodies, body);
    if (id == GROUND) return false;
    const Body own = world_unanchored(world, id), *found = &own;
    Bounds bounds = world->broad_phase.tree.bounds.items[id];
    *details = (tp_body_details){.mass = found->inverse_mass > 0 ? 1 / found->inverse_mass : 0,
                                 .friction = found->friction,
                                 .restitution = found->restitution,
                                 .low = vec3_to_public(bounds.low),
                                 .high = vec3_to_public(bounds.high),
                                 .move = vec3_to_public(found->translation),
                                 .allowed = found->move_fraction};
    return true;
}

/// A carrier stands for its members, of which the first is the lowest.
static BodyId lowest_of(const Bodies *bodies, BodyId id) {
    return bodies->flags.items[id] & BODY_CARRIER ? bodies->members.items[id].next : id;
}

static void label(const Bodies *bodies, uint32_t *labels, size_t capacity, BodyId id,
                  BodyId least) {
    for (id = lowest_of(bodies, id); id != GROUND && id - 1 < capacity;) {
        labels[id - 1] = least - 1;
        id = bodies_is_carried(bodies, id) ? bodies->members.items[id].next : GROUND;
    }
}

static void label_awake_island(const tp_world *world, const Island *island, uint32_t *labels,
                               size_t capacity) {
    const BodyId *ids = island_bodies(&world->islands, island);
    BodyId least = UINT32_MAX;
    for (size_t i = 0; i < island->body_count; i++)
        if (lowest_of(&world->bodies, ids[i]) < least) least = lowest_of(&world->bodies, ids[i]);
    for (size_t i = 0; i < island->body_count; i++)
        if (world->bodies.flags.items[ids[i]] & BODY_AWAKE)
            label(&world->bodies, labels, capacity, ids[i], least);
}

void tp_world_label_islands(const tp_world *world, uint32_t *labels, size_t capacity) {
    for (size_t index = 0; index < capacity; index++) labels[index] = TP_NO_ISLAND;
    for (size_t i = 0; i < world->islands.list.count; i++)
        label_awake_island(world, &world->islands.list.items[i], labels, capacity);
    for (BodyId id = GROUND + 1; id < world->bodies.count && id - 1 < capacity; id++) {
        BodyFlags flags = world->bodies.flags.items[id];
        if (!(flags & MOTION_DYNAMIC) || flags & BODY_CARRIER || labels[id - 1] != TP_NO_ISLAND)
            continue;
        const BodyId first = bodies_mover(&world->bodies, id);
        BodyId each = first;
        do {
            label(&world->bodies, labels, capacity, each, id);
            each = flags & BODY_AWAKE ? first : world->bodies.items[each].next_sleeper;
        } while (each != first);
    }
}
