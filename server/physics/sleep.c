#include "server/physics/sleep.h"

#include "server/physics/world.h"

void sleep_wake(tp_world *world, BodyId id) {
    Body *bodies = world->bodies.items;
    for (; !(world->flags.items[id] & (BODY_AWAKE | BODY_STATIC | BODY_GONE));
         id = bodies[id].next_sleeper) {
        world->flags.items[id] |= BODY_AWAKE;
        bodies[id].still_time = 0;
        array_push(&world->awake, id);
        while (pairs_revive_one(&world->pairs, bodies, id)) continue;
    }
}

bool sleep_is_due(const tp_world *world, const Island *island) {
    if (!world->def.sleep) return false;
    const BodyId *ids = island_bodies(world, island);
    for (size_t i = 0; i < island->body_count; i++)
        if (world->bodies.items[ids[i]].still_time < SECONDS_TO_SLEEP) return false;
    return true;
}

static void put_to_sleep(tp_world *world, const Island *island) {
    const BodyId *ids = island_bodies(world, island);
    for (size_t i = 0; i < island->body_count; i++) {
        Body *body = &world->bodies.items[ids[i]];
        body->velocity = body->angular_velocity = body->shift = body->turn = body->fall =
            vec3(0, 0, 0);
        body->bent_at = 0;
        body->allowed = 1;
        body->next_sleeper = ids[(i + 1) % island->body_count];
        world->flags.items[ids[i]] &= (BodyFlags)~BODY_AWAKE;
        array_push(&world->fell_asleep, ids[i]);
    }
}

void sleep_drowsy_islands(tp_world *world) {
    array_clear(&world->fell_asleep);
    for (size_t i = 0; i < world->islands.list.count; i++)
        if (world->islands.list.items[i].drowsy
            && sleep_is_due(world, &world->islands.list.items[i]))
            put_to_sleep(world, &world->islands.list.items[i]);
}
