#include "server/physics/api/events.h"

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

void events_gather(tp_world *world) {
    array_clear(&world->contact_events);
    array_clear(&world->contact_ends.events);
    if (!world->step.settings.contact_events) return;
    const Ids *indices = &world->islands.contacts;
    for (size_t i = 0; i < indices->count; i++) {
        const Contact *contact = &world->narrow_phase.contacts.items[indices->items[i]];
        if (contact->load > 0 && contact->speed == 0) continue;
        const Manifold *manifold = &world->pairs.manifolds.items[contact->slot];
        if (manifold->impulse > 0)
            array_push(&world->contact_events, describe(world, contact, manifold));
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
                         bodies->fell_asleep};
    size_t count = 0;
    for (const Ids *list = lists; list < lists + sizeof lists / sizeof *lists; list++) {
        for (size_t i = 0; i < list->count; i++) {
            if (bodies->flags.items[list->items[i]] & BODY_GONE) continue;
            if (count < capacity) states[count] = world_body_state(world, list->items[i]);
            count++;
        }
    }
    return count;
}
