#include "server/physics/solver/islands.h"

#include <assert.h>

#define NO_ISLAND UINT32_MAX

void islands_free(Islands *islands) {
    array_free(&islands->list);
    array_free(&islands->bodies);
    array_free(&islands->contacts);
    array_free(&islands->parent);
    array_free(&islands->island_of);
    mechanisms_free(&islands->mechanisms);
}

static BodyId find_root(BodyId *parent, BodyId id) {
    while (parent[id] != id) id = parent[id] = parent[parent[id]];
    return id;
}

/// The sets are still single bodies.
static void join_mechanisms(Islands *islands) {
    const Mechanisms *mechanisms = &islands->mechanisms;
    for (size_t i = 0; i < mechanisms->list.count; i++) {
        const BodyId *ids = mechanism_bodies(mechanisms, &mechanisms->list.items[i]);
        for (size_t j = 1; j < mechanisms->list.items[i].body_count; j++)
            islands->parent.items[ids[j]] = ids[0];
    }
}

static void list_mechanisms(Islands *islands) {
    for (uint32_t i = (uint32_t)islands->mechanisms.list.count; i-- > 0;) {
        Mechanism *mechanism = &islands->mechanisms.list.items[i];
        mechanism->island =
            islands->island_of.items[mechanism_bodies(&islands->mechanisms, mechanism)[0]];
        Island *island = &islands->list.items[mechanism->island];
        mechanism->next = island->joint_count > 0 ? island->first_mechanism : NO_MECHANISM;
        island->first_mechanism = i;
        island->joint_count += mechanism->joint_count;
    }
}

/// Returns how many contacts there are.
static size_t join_sets(Islands *islands, const Bodies *bodies, const NarrowPhase *narrow_phase) {
    const BodyFlags *flags = bodies->flags.items;
    BodyId *parent = islands->parent.items;
    size_t total = 0;
    for (size_t chunk = 0; chunk < narrow_phase->chunks.count; chunk++) {
        const Contact *contact = &narrow_phase->contacts.items[chunk * CHUNK];
        size_t count = narrow_phase->results.items[chunk].contact_count;
        total += count;
        for (const Contact *end = contact + count; contact < end; contact++) {
            if (!(flags[contact->a] & flags[contact->b] & MOTION_DYNAMIC)) continue;
            assert(flags[contact->a] & flags[contact->b] & BODY_AWAKE);
            BodyId a = find_root(parent, contact->a), b = find_root(parent, contact->b);
            parent[a > b ? a : b] = a > b ? b : a;
        }
    }
    return total;
}

static void number_islands(Islands *islands, const Bodies *bodies) {
    uint32_t *island_of = islands->island_of.items;
    array_clear(&islands->list);
    for (size_t i = 0; i < bodies->awake.count; i++) {
        BodyId id = bodies->awake.items[i], root = find_root(islands->parent.items, id);
        if (island_of[root] == NO_ISLAND) {
            island_of[root] = (uint32_t)islands->list.count;
            islands->list.items[islands->list.count++] = (Island){0};
        }
        island_of[id] = island_of[root];
        islands->list.items[island_of[id]].body_count++;
    }
}

/// Counts each island's contacts, and if `listing`, writes them down too.
static void visit_contacts(Islands *islands, const Bodies *bodies, const NarrowPhase *narrow_phase,
                           bool listing) {
    for (size_t chunk = 0; chunk < narrow_phase->chunks.count; chunk++) {
        for (size_t i = chunk * CHUNK, end = i + narrow_phase->results.items[chunk].contact_count;
             i < end; i++) {
            const Contact *contact = &narrow_phase->contacts.items[i];
            BodyId mover = bodies_is_dynamic(bodies, contact->b) ? contact->b : contact->a;
            Island *island = &islands->list.items[islands->island_of.items[mover]];
            if (listing)
                islands->contacts.items[island->first_contact + island->contact_count] =
                    (uint32_t)i;
            island->contact_count++;
        }
    }
}

/// Gives each island its place in the two lists, and empties it to be filled again.
static void allot_places(Islands *islands) {
    uint32_t bodies = 0, contacts = 0;
    for (Island *island = islands->list.items; island < islands->list.items + islands->list.count;
         island++) {
        Island counted = *island;
        *island = (Island){.first_body = bodies, .first_contact = contacts};
        bodies += counted.body_count;
        contacts += counted.contact_count;
    }
}

void islands_build(Islands *islands, const Bodies *bodies, const NarrowPhase *narrow_phase) {
    const Ids *awake = &bodies->awake;
    array_reserve(&islands->parent, bodies->count);
    array_reserve(&islands->island_of, bodies->count);
    array_reserve(&islands->list, awake->count);
    array_reserve(&islands->bodies, awake->count);
    islands->bodies.count = awake->count;
    islands->all_contacts = narrow_phase->contacts.items;
    for (size_t i = 0; i < awake->count; i++) {
        islands->parent.items[awake->items[i]] = awake->items[i];
        islands->island_of.items[awake->items[i]] = NO_ISLAND;
    }
    mechanisms_build(&islands->mechanisms, bodies);
    join_mechanisms(islands);
    islands->contacts.count = join_sets(islands, bodies, narrow_phase);
    array_reserve(&islands->contacts, islands->contacts.count);

    number_islands(islands, bodies);
    visit_contacts(islands, bodies, narrow_phase, false);
    allot_places(islands);
    visit_contacts(islands, bodies, narrow_phase, true);
    list_mechanisms(islands);
    for (size_t i = 0; i < awake->count; i++) {
        Island *island = &islands->list.items[islands->island_of.items[awake->items[i]]];
        islands->bodies.items[island->first_body + island->body_count++] = awake->items[i];
    }
}
