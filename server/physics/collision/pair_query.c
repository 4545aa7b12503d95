#include "server/physics/collision/pair_query.h"

#include "server/physics/collision/inner_edges.h"
#include "server/physics/collision/kernels.h"
#include "server/physics/dynamics/filters.h"

void pair_query_free(PairQuery *query) {
    array_free(&query->origins);
    array_free(&query->bodies);
    pairs_free(&query->pairs);
    array_free(&query->contacts);
    array_free(&query->moving);
    array_free(&query->found);
    general_scratch_free(&query->general);
}

void pair_query_clear(PairQuery *query) {
    array_clear(&query->origins);
    array_clear(&query->bodies);
    array_clear(&query->pairs.manifolds);
    array_clear(&query->pairs.extras);
    array_clear(&query->pairs.rollings);
    array_clear(&query->contacts);
    array_clear(&query->moving);
    for (int kind = 0; kind < PAIR_KIND_COUNT; kind++) array_clear(&query->pairs.active[kind]);
}

uint32_t pair_query_add_body(PairQuery *query, const Step *step, const Bodies *bodies, BodyId id,
                             float time) {
    uint32_t place = (uint32_t)query->bodies.count;
    array_push(&query->origins, (BodyAtTime){id, time});
    array_push_aligned(&query->bodies, bodies->items[id]);
    Body *body = &query->bodies.items[place];
    if (!(bodies->flags.items[id] & BODY_AWAKE)) return place;
    // A kinematic body's spin is constant, as a ball's is.
    if (bodies->flags.items[id] & MOTION_KINEMATIC) body->inverse_inertia = vec3(1, 1, 1);

    // The end of its move is known, and since `time` it has flown freely or at a steady speed.
    float left = step->seconds - time;
    Vec3 gain = vec3_scale(body->midpoint_delta, 2 * left / step->seconds);
    body->translation =
        vec3_add_scaled(body->translation, vec3_add_scaled(body->velocity, gain, -0.5f), -left);
    body->rotation = vec3_add_scaled(body->rotation, body->angular_velocity, -left);
    body->velocity = vec3_sub(body->velocity, gain);
    array_push(&query->moving, place);
    return place;
}

/// A jointed or a bonded body cannot be moved alone, and one that is held is not moving.
static bool has_fixed_move(const Bodies *bodies, BodyId id) {
    return bodies->flags.items[id] & (BODY_JOINTED | BODY_BONDED | BODY_HELD)
           && bodies_is_dynamic(bodies, id);
}

void pair_query_add_pair(PairQuery *query, const Step *step, const Bodies *bodies, BodyId a,
                         BodyId b, float time) {
    if (!bodies_may_collide(bodies, a, b) || has_fixed_move(bodies, a) || has_fixed_move(bodies, b))
        return;
    PairKind kind = pair_order(bodies, &a, &b);
    Pair pair = {.a = pair_query_add_body(query, step, bodies, a, time)};
    pair.b = pair_query_add_body(query, step, bodies, b, time);
    pair.slot = pairs_take_slot(&query->pairs, bodies, a, b);
    array_push(&query->pairs.active[kind], pair);
}

void pair_query_pose(PairQuery *query, const Step *step) {
    step->collision->move_bodies(step, query->bodies.items, query->moving.items,
                                 query->moving.count);
}

static bool is_ghost(PairQuery *query, const BroadPhase *broad_phase, const Step *step,
                     const Bodies *bodies, Contact contact) {
    contact.a = query->origins.items[contact.a].id;
    contact.b = query->origins.items[contact.b].id;
    return contact.a != GROUND
           && inner_edges_is_ghost(broad_phase, step, bodies, &contact,
                                   &query->pairs.manifolds.items[contact.slot], &query->found);
}

/// Returns how many there are.
static size_t find_contacts(PairQuery *query, const Step *step, const Shapes *shapes) {
    Pairs *store = &query->pairs;
    const Body *bodies = query->bodies.items;
    Contact *contacts = array_reserve(&query->contacts, store->manifolds.count + 1);
    size_t count = 0;
    array_clear(&query->general.late);
    for (PairKind kind = 0; kind < PAIR_KIND_COUNT; kind++) {
        for (size_t first = 0; first < store->active[kind].count; first += CHUNK) {
            Pair *pairs = &store->active[kind].items[first];
            size_t length = chunk_length(first, store->active[kind].count, CHUNK);
            count +=
                pair_is_general(kind)
                    ? general_find_contacts(&query->general, step, shapes, bodies, store, pairs,
                                            length, &contacts[count])
                    : step->collision->find_contacts(step, kind, bodies, store->manifolds.items,
                                                     pairs, length, &contacts[count]);
        }
    }
    const size_t late = query->general.late.count;
    contacts = array_reserve(&query->contacts, count + late);
    for (size_t first = 0; first < late; first += CHUNK)
        count += general_finish_late(step, bodies, store, &query->general.late.items[first],
                                     chunk_length(first, late, CHUNK), &contacts[count]);
    return count;
}

void pair_query_collide(PairQuery *query, const BroadPhase *broad_phase, const Step *step,
                        const Bodies *bodies, bool sweeps) {
    pair_query_pose(query, step);
    for (size_t i = 0; i < query->moving.count; i++) {
        uint32_t place = query->moving.items[i];
        Body *body = &query->bodies.items[place];
        float share = sweeps ? 1 - query->origins.items[place].time / step->seconds : 0;
        body->velocity = vec3_scale(body->velocity, share);
        body->angular_velocity = vec3_scale(body->angular_velocity, share);
        body->midpoint_delta = vec3_scale(body->midpoint_delta, share * share);
    }
    const size_t count = find_contacts(query, step, &bodies->shapes);
    Contact *contacts = query->contacts.items;
    for (size_t i = 0; i < count; i++)
        if (!is_ghost(query, broad_phase, step, bodies, contacts[i]))
            contacts[query->contacts.count++] = contacts[i];
}
