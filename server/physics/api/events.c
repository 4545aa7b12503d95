#include "server/physics/api/events.h"

#include <string.h>

#include "common/base/prefetch.h"
#include "server/physics/api/world.h"

static tp_contact_event describe(const tp_world *world, const Contact *contact,
                                 const Manifold *manifold) {
    const Body *a = &world->bodies.items[contact->a], *b = &world->bodies.items[contact->b];
    // The manifold's arm holds when the bodies meet. Until then B flew straight, as far as is
    // known.
    float time_left = world->step.seconds - contact->time;
    Vec3 end = vec3_add(b->position, b->translation),
         then = vec3_add_scaled(end, b->velocity, -time_left);
    return (tp_contact_event){
        .a = bodies_handle(&world->bodies, contact->a),
        .b = bodies_handle(&world->bodies, contact->b),
        .user_data_a = a->user_data,
        .user_data_b = b->user_data,
        .point = vec3_to_public(vec3_add(contact->time > 0 ? then : b->position, manifold->arm_b)),
        .normal = vec3_to_public(manifold->normal),
        .impulse = manifold->impulse,
    };
}

/// A chunk's events begin at CHUNK times its index, as its contacts do.
static void gather_chunk(void *context, size_t chunk, int thread) {
    (void)thread;
    const tp_world *world = context;
    const Contact *contacts = &world->narrow_phase.contacts.items[chunk * CHUNK];
    ChunkResult *result = &world->narrow_phase.results.items[chunk];
    const Manifold *manifolds = world->pairs.manifolds.items;
    // Sifting without branches lets the misses of the cache overlap.
    uint16_t chosen[CHUNK] = {0};
    size_t fresh = 0, count = 0;
    for (size_t i = 0; i < result->contact_count; i++) {
        chosen[fresh] = (uint16_t)i;
        fresh += (size_t)(contacts[i].load == 0) | (size_t)(contacts[i].speed > 0);
    }
    for (size_t i = 0; i < fresh; i++) {
        chosen[count] = chosen[i];
        count += manifolds[contacts[chosen[i]].slot].impulse > 0;
    }
    for (size_t i = 0; i < count; i++) {
        const Contact *contact = &contacts[chosen[i]];
        world->contact_events.items[chunk * CHUNK + i] =
            describe(world, contact, &manifolds[contact->slot]);
    }
    result->event_count = count;
}

void events_gather(tp_world *world) {
    ContactEvents *events = &world->contact_events;
    array_clear(events);
    array_clear(&world->contact_ends.events);
    if (!world->step.settings.contact_events) return;
    const size_t chunks = world->narrow_phase.chunks.count;
    array_reserve(events, chunks * CHUNK);
    pool_run(world->step.pool, chunks, gather_chunk, world);
    for (size_t chunk = 0; chunk < chunks; chunk++) {
        size_t count = world->narrow_phase.results.items[chunk].event_count;
        memmove(&events->items[events->count], &events->items[chunk * CHUNK],
                count * sizeof *events->items);
        events->count += count;
    }
}

const tp_contact_event *tp_world_contact_events(const tp_world *world, size_t *count) {
    *count = world->contact_events.count;
    return world->contact_events.items;
}

const tp_contact_end_event *tp_world_contact_end_events(const tp_world *world, size_t *count) {
    *count = world->contact_ends.events.count;
    return world->contact_ends.events.items;
}

const tp_sensor_event *tp_world_sensor_events(const tp_world *world, size_t *count) {
    *count = world->sensor_events.count;
    return world->sensor_events.items;
}

const tp_body_state *tp_world_lost_bodies(const tp_world *world, size_t *count) {
    *count = world->lost_bodies.count;
    return world->lost_bodies.items;
}

size_t tp_world_moved_bodies(const tp_world *world, tp_body_state *states, size_t capacity) {
    const Bodies *bodies = &world->bodies;
    const Ids lists[] = {{.items = bodies->awake.items, .count = bodies->still_awake},
                         {.items = bodies->kinematic.items, .count = bodies->still_kinematic},
                         bodies->fell_asleep,
                         bodies->carried};
    size_t count = 0;
    for (const Ids *list = lists; list < lists + sizeof lists / sizeof *lists; list++) {
        for (size_t i = 0; i < list->count; i++) {
            if (count < capacity && i + 8 < list->count)
                prefetch(&bodies->items[list->items[i + 8]], sizeof(Body));
            if (bodies->flags.items[list->items[i]] & (BODY_GONE | BODY_CARRIER)) continue;
            if (count < capacity) states[count] = world_body_state(world, list->items[i]);
            count++;
        }
    }
    return count;
}
