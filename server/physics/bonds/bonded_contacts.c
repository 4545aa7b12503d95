#include "server/physics/bonds/bonded_contacts.h"

#include "server/physics/collision/contact_load.h"

void bonded_contacts_list(Masonry *masonry, const Bodies *bodies, const NarrowPhase *narrow_phase) {
    const BodyFlags *flags = bodies->flags.items;
    for (size_t chunk = masonry->listed_chunks; chunk < narrow_phase->chunks.count; chunk++) {
        for (size_t i = chunk * CHUNK;
             i < chunk * CHUNK + narrow_phase->results.items[chunk].contact_count; i++) {
            const Contact *contact = &narrow_phase->contacts.items[i];
            if ((flags[contact->a] | flags[contact->b]) & BODY_BONDED)
                array_push(&masonry->contacts,
                           (BondedContact){(uint32_t)i, .body = {contact->a, contact->b}});
        }
    }
    masonry->listed_chunks = narrow_phase->chunks.count;
}

void bonded_contacts_add_loads(Masonry *masonry, const WorldParts *world,
                               const NarrowPhase *narrow_phase) {
    for (size_t i = 0; i < masonry->contacts.count; i++) {
        const BondedContact *each = &masonry->contacts.items[i];
        const Contact *contact = &narrow_phase->contacts.items[each->index];
        for (unsigned side = 0; side < 2 && contact->force > 0; side++)
            if (world->bodies->flags.items[each->body[side]] & BODY_BONDED)
                array_push(&masonry->stresses.loads,
                           (Load){each->body[side],
                                  .wrench = manifold_load(
                                      &world->pairs->manifolds.items[contact->slot], side)});
    }
}

/// From a carrier's centre to its member's, `time` seconds into the step.
static Vec3 shift_at(const Body *carrier, const Body *member, float time) {
    const Vec3 now = body_apart(carrier, member),
               turn = vec3_scale(carrier->angular_velocity, time), swing = vec3_cross(turn, now);
    return vec3_add_scaled(vec3_add(now, swing), vec3_cross(turn, swing), 0.5f);
}

/// m of two stones' overlap that the solver is not shown, so that it parts them slowly. At full
/// force it would prise a wall apart around a stone that has jammed in it.
static float crushed_depth(const Bodies *bodies, const Contact *contact, const Manifold *manifold) {
    const Body *a = &bodies->items[contact->a], *b = &bodies->items[contact->b];
    if (!contact->deep || bodies->extras.items[contact->a].mortar == 0
        || bodies->extras.items[contact->b].mortar == 0)
        return 0;
    return float_clamp(-float4_least(float4_load(manifold->gap))
                           - TOUCH_SLOPS * float_min(a->slop, b->slop),
                       0, 2 * float_min(a->inner_radius, b->inner_radius));
}

static void widen_gaps(Manifold *manifold, float metres) {
    for (int i = 0; i < MANIFOLD_POINTS; i++)
        if (manifold->gap[i] < NO_GAP) manifold->gap[i] += metres;
}

void bonded_contacts_lend(Masonry *masonry, const WorldParts *world, NarrowPhase *narrow_phase) {
    const Body *bodies = world->bodies->items;
    for (size_t i = 0; i < masonry->contacts.count; i++) {
        BondedContact *each = &masonry->contacts.items[i];
        Contact *contact = &narrow_phase->contacts.items[each->index];
        Manifold *manifold = &world->pairs->manifolds.items[contact->slot];
        each->crushed = crushed_depth(world->bodies, contact, manifold);
        widen_gaps(manifold, each->crushed);
        contact->a = bodies_mover(world->bodies, each->body[0]);
        contact->b = bodies_mover(world->bodies, each->body[1]);
        each->shift[0] = shift_at(&bodies[contact->a], &bodies[each->body[0]], contact->time);
        each->shift[1] = shift_at(&bodies[contact->b], &bodies[each->body[1]], contact->time);
        manifold->arm_a = vec3_add(manifold->arm_a, each->shift[0]);
        manifold->arm_b = vec3_add(manifold->arm_b, each->shift[1]);
        each->friction = manifold->friction;
        if (blows_only_guide(&masonry->blows, each->body, manifold->normal)) manifold->friction = 0;
        contact->expected_load =
            -float4_least(-float4_load(manifold->force)) * (float)contact->points;
        *contact = contact_with_loads(*contact, bodies, manifold, world->step->seconds);
    }
}

void bonded_contacts_take_back(Masonry *masonry, const WorldParts *world,
                               NarrowPhase *narrow_phase) {
    const Bodies *bodies = world->bodies;
    for (size_t i = 0; i < masonry->contacts.count; i++) {
        const BondedContact *each = &masonry->contacts.items[i];
        Contact *contact = &narrow_phase->contacts.items[each->index];
        Manifold *manifold = &world->pairs->manifolds.items[contact->slot];
        manifold->friction = each->friction;
        widen_gaps(manifold, -each->crushed);
        contact->a = each->body[0];
        contact->b = each->body[1];
        manifold->arm_a = vec3_sub(manifold->arm_a, each->shift[0]);
        manifold->arm_b = vec3_sub(manifold->arm_b, each->shift[1]);

        const float lasting = float_max(contact->force, float4_sum(float4_load(manifold->force))),
                    blow = manifold->impulse - lasting * world->step->seconds;
        if (blow <= UNFORESEEN_FACTOR * blows_foreseen(&masonry->blows, each->index)) continue;
        for (unsigned side = 0; side < 2; side++) {
            if (!(bodies->flags.items[each->body[side]] & BODY_BONDED)
                || blow < LOOSENING_SHARE * bodies->members.items[each->body[side]].capacity
                              * BLOW_SECONDS)
                continue;
            const Wrench load = {
                .force = vec3_scale(manifold->normal, (side ? blow : -blow) / BLOW_SECONDS)};
            array_push(&masonry->stresses.loads,
                       (Load){each->body[side],
                              .wrench = wrench_from(load, side ? manifold->arm_b : manifold->arm_a),
                              .is_blow = true, .is_late = true});
        }
    }
}
