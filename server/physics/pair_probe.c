#include "server/physics/pair_probe.h"

#include "server/physics/seams.h"
#include "server/physics/world.h"

void pair_probe_free(PairProbe *probe) {
    array_free(&probe->origins);
    array_free(&probe->bodies);
    array_free(&probe->manifolds);
    array_free(&probe->contacts);
    array_free(&probe->moving);
    array_free(&probe->found);
    for (int kind = 0; kind < PAIR_KIND_COUNT; kind++) array_free(&probe->pairs[kind]);
}

void pair_probe_clear(PairProbe *probe) {
    array_clear(&probe->origins);
    array_clear(&probe->bodies);
    array_clear(&probe->manifolds);
    array_clear(&probe->contacts);
    array_clear(&probe->moving);
    for (int kind = 0; kind < PAIR_KIND_COUNT; kind++) array_clear(&probe->pairs[kind]);
}

uint32_t pair_probe_add_body(PairProbe *probe, const tp_world *world, BodyId id, float time) {
    uint32_t place = (uint32_t)probe->bodies.count;
    array_push(&probe->origins, (BodyAtTime){id, time});
    array_push_aligned(&probe->bodies, world->bodies.items[id]);
    Body *body = &probe->bodies.items[place];
    if (!(world->flags.items[id] & BODY_AWAKE)) return place;

    // The end of its move is known, and since `time` it has flown freely or at a steady speed.
    float left = STEP_SECONDS - time;
    Vec3 gain = vec3_scale(body->fall, 2 * left / STEP_SECONDS);
    body->shift = vec3_add_scaled(body->shift, vec3_add_scaled(body->velocity, gain, -0.5f), -left);
    body->turn = vec3_add_scaled(body->turn, body->angular_velocity, -left);
    body->velocity = vec3_sub(body->velocity, gain);
    array_push(&probe->moving, place);
    return place;
}

void pair_probe_add_pair(PairProbe *probe, const tp_world *world, BodyId a, BodyId b, float time) {
    PairKind kind = pair_order(world->bodies.items, &a, &b);
    Pair pair = {.a = pair_probe_add_body(probe, world, a, time)};
    pair.b = pair_probe_add_body(probe, world, b, time);
    pair.slot = (uint32_t)probe->manifolds.count;
    array_push_aligned(&probe->manifolds, (Manifold){0});
    array_push(&probe->pairs[kind], pair);
}

void pair_probe_pose(PairProbe *probe, const tp_world *world) {
    world->kernels->move_bodies(probe->bodies.items, probe->moving.items, probe->moving.count);
}

static bool is_ghost(PairProbe *probe, const tp_world *world, Contact contact) {
    contact.a = probe->origins.items[contact.a].id;
    contact.b = probe->origins.items[contact.b].id;
    return contact.a != GROUND
           && seams_is_ghost(world, &contact, &probe->manifolds.items[contact.slot], &probe->found);
}

void pair_probe_collide(PairProbe *probe, const tp_world *world, bool sweeps) {
    pair_probe_pose(probe, world);
    for (size_t i = 0; i < probe->moving.count; i++) {
        uint32_t place = probe->moving.items[i];
        Body *body = &probe->bodies.items[place];
        float share = sweeps ? 1 - probe->origins.items[place].time / STEP_SECONDS : 0;
        body->velocity = vec3_scale(body->velocity, share);
        body->angular_velocity = vec3_scale(body->angular_velocity, share);
        body->fall = vec3_scale(body->fall, share * share);
    }
    Contact *contacts = array_reserve(&probe->contacts, probe->manifolds.count + 1);
    size_t count = 0;
    for (PairKind kind = 0; kind < PAIR_KIND_COUNT; kind++) {
        PairList *pairs = &probe->pairs[kind];
        for (size_t first = 0; first < pairs->count; first += CHUNK)
            count += world->kernels->find_contacts(
                kind, probe->bodies.items, probe->manifolds.items, &pairs->items[first],
                chunk_length(first, pairs->count, CHUNK), &contacts[count]);
    }
    for (size_t i = 0; i < count; i++)
        if (!is_ghost(probe, world, contacts[i])) contacts[probe->contacts.count++] = contacts[i];
}
