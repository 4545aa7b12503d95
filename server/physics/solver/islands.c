#include "server/physics/solver/islands.h"

#include <assert.h>

#define NO_ISLAND UINT32_MAX

void islands_free(Islands *islands) {
    array_free(&islands->list);
    array_free(&islands->bodies);
    array_free(&islands->contacts);
    array_free(&islands->parent);
    array_free(&islands->island_of);
    array_free(&islands->keys);
    array_free(&islands->places);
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

/// Also lists the contacts, each with a body that it moves: later passes then read far less.
static void join_sets(Islands *islands, const Bodies *bodies, const NarrowPhase *narrow_phase) {
    const BodyFlags *flags = bodies->flags.items;
    BodyId *parent = islands->parent.items;
    ContactKey *key = array_reserve(&islands->keys, narrow_phase->chunks.count * CHUNK);
    for (size_t chunk = 0; chunk < narrow_phase->chunks.count; chunk++) {
        for (size_t i = chunk * CHUNK, end = i + narrow_phase->results.items[chunk].contact_count;
             i < end; i++) {
            const Contact *contact = &narrow_phase->contacts.items[i];
            *key++ = (ContactKey){(uint32_t)i,
                                  flags[contact->b] & MOTION_DYNAMIC ? contact->b : contact->a};
            if (!(flags[contact->a] & flags[contact->b] & MOTION_DYNAMIC)) continue;
            assert(flags[contact->a] & flags[contact->b] & BODY_AWAKE);
            BodyId a = find_root(parent, contact->a), b = find_root(parent, contact->b);
            parent[a > b ? a : b] = a > b ? b : a;
        }
    }
    islands->keys.count = (size_t)(key - islands->keys.items);
}

/// Leaves each island's size in `places`.
static void number_islands(Islands *islands, const Bodies *bodies) {
    uint32_t *island_of = islands->island_of.items;
    IslandPlaces *places = array_reserve(&islands->places, bodies->awake.count);
    uint32_t count = 0;
    for (size_t i = 0; i < bodies->awake.count; i++) {
        BodyId id = bodies->awake.items[i], root = find_root(islands->parent.items, id);
        if (island_of[root] == NO_ISLAND) {
            island_of[root] = count;
            places[count++] = (IslandPlaces){0};
        }
        island_of[id] = island_of[root];
        places[island_of[id]].body++;
    }
    islands->list.count = count;
    for (size_t i = 0; i < islands->keys.count; i++)
        places[island_of[islands->keys.items[i].body]].contact++;
}

/// A counting sort of the bodies and the contacts, by island.
static void fill_islands(Islands *islands, const Ids *awake) {
    const uint32_t *island_of = islands->island_of.items;
    IslandPlaces *places = islands->places.items, next = {0};
    for (size_t i = 0; i < islands->list.count; i++) {
        IslandPlaces size = places[i];
        islands->list.items[i] =
            (Island){next.body, size.body, next.contact, .contact_count = size.contact};
        places[i] = next;
        next = (IslandPlaces){next.body + size.body, next.contact + size.contact};
    }
    BodyId *bodies = array_reserve(&islands->bodies, next.body);
    uint32_t *contacts = array_reserve(&islands->contacts, next.contact);
    islands->bodies.count = next.body;
    islands->contacts.count = next.contact;
    for (size_t i = 0; i < next.body; i++)
        bodies[places[island_of[awake->items[i]]].body++] = awake->items[i];
    for (const ContactKey *key = islands->keys.items; key < islands->keys.items + next.contact;
         key++)
        contacts[places[island_of[key->body]].contact++] = key->index;
}

void islands_build(Islands *islands, const Bodies *bodies, const NarrowPhase *narrow_phase) {
    const Ids *awake = &bodies->awake;
    array_reserve(&islands->parent, bodies->count);
    array_reserve(&islands->island_of, bodies->count);
    array_reserve(&islands->list, awake->count);
    islands->all_contacts = narrow_phase->contacts.items;
    for (size_t i = 0; i < awake->count; i++) {
        islands->parent.items[awake->items[i]] = awake->items[i];
        islands->island_of.items[awake->items[i]] = NO_ISLAND;
    }
    mechanisms_build(&islands->mechanisms, bodies);
    join_mechanisms(islands);
    join_sets(islands, bodies, narrow_phase);
    number_islands(islands, bodies);
    fill_islands(islands, awake);
    list_mechanisms(islands);
}
