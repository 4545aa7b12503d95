// Chooses which of a step's impacts are tried out as blows, the hardest first.

#include <string.h>

#include "server/physics/bonds/blows.h"

/// N s, as if it met each body's centre of mass.
static float estimate(const Bodies *bodies, const Contact *contact) {
    return (1 + contact->restitution) * contact->speed
           / (bodies->items[bodies_mover(bodies, contact->a)].inverse_mass
              + bodies->items[bodies_mover(bodies, contact->b)].inverse_mass);
}

/// N: the least of the body's own, if it is bonded, and else of those of the bodies that it
/// touches.
static float capacity_near(const Blows *blows, const BlowWorld *world, BodyId id) {
    const Bodies *bodies = world->bodies;
    if (bodies_is_bonded(bodies, id)) return bodies->members.items[id].capacity;
    float least = INFINITY;
    for (uint32_t link = blows->first_contact.items[id]; link != NO_CONTACT;
         link = blows->contacts.items[link / 2].next[link % 2]) {
        const BodyId other = link % 2 ? world->contacts[link / 2].a : world->contacts[link / 2].b;
        if (bodies_is_bonded(bodies, other))
            least = float_min(least, bodies->members.items[other].capacity);
    }
    return least;
}

/// Also lists the impacts as seeds. What cannot be moved gets no list.
static void list_contacts(Blows *blows, const BlowWorld *world, const NarrowPhase *narrow_phase) {
    const Bodies *bodies = world->bodies;
    uint32_t *first = array_reserve(&blows->first_contact, bodies->count);
    BlowContact *states = array_reserve(&blows->contacts, narrow_phase->chunks.count * CHUNK);
    blows->contacts.count = narrow_phase->chunks.count * CHUNK;
    memset(first, 0xff, bodies->count * sizeof *first);
    array_clear(&blows->seeds);
    for (uint32_t chunk = 0; chunk < narrow_phase->chunks.count; chunk++) {
        const uint32_t start = chunk * CHUNK;
        for (uint32_t i = start; i < start + narrow_phase->results.items[chunk].contact_count;
             i++) {
            const BodyId ids[2] = {world->contacts[i].a, world->contacts[i].b};
            states[i] = (BlowContact){{first[ids[0]], first[ids[1]]}, .blow = 0};
            for (uint32_t side = 0; side < 2; side++)
                if (bodies_has_mass(bodies, ids[side])) first[ids[side]] = 2 * i + side;
            if (world->contacts[i].speed > 0) array_push(&blows->seeds, (BlowSeed){.contact = i});
        }
    }
}

static int by_overload(const void *first, const void *second) {
    const BlowSeed *a = first, *b = second;
    if (a->overload != b->overload) return a->overload > b->overload ? -1 : 1;
    return (a->contact > b->contact) - (a->contact < b->contact);
}

/// Drops the impacts that are nowhere near a bond.
static void rank_seeds(Blows *blows, const BlowWorld *world) {
    size_t kept = 0;
    for (size_t i = 0; i < blows->seeds.count; i++) {
        const Contact *contact = &world->contacts[blows->seeds.items[i].contact];
        const float capacity = float_min(capacity_near(blows, world, contact->a),
                                         capacity_near(blows, world, contact->b)),
                    overload = estimate(world->bodies, contact) / (capacity * BLOW_SECONDS);
        if (overload > LOOSENING_SHARE || bodies_is_bonded(world->bodies, contact->a)
            || bodies_is_bonded(world->bodies, contact->b))
            blows->seeds.items[kept++] = (BlowSeed){overload, blows->seeds.items[i].contact};
    }
    blows->seeds.count = kept;
    if (kept > 1) qsort(blows->seeds.items, kept, sizeof(BlowSeed), by_overload);
}

void blows_foresee(Blows *blows, const BlowWorld *world, const NarrowPhase *narrow_phase) {
    list_contacts(blows, world, narrow_phase);
    rank_seeds(blows, world);
    array_resize(&blows->marks, world->bodies->count);
    blows->first_of_step = blows->number + 1;
    blows->work = BLOW_BUDGET;
    for (const BlowSeed *seed = blows->seeds.items; seed < blows->seeds.items + blows->seeds.count;
         seed++) {
        if (blows->contacts.items[seed->contact].blow == 0)
            blows_try_contact(blows, world, seed->contact);
    }
}
