#include "server/physics/solver/kinematic_bodies.h"

#include "server/physics/collision/wake.h"

static void tidy(Bodies *bodies) {
    Ids *list = &bodies->kinematic;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (bodies->flags.items[list->items[i]] & BODY_AWAKE) list->items[kept++] = list->items[i];
    list->count = bodies->still_kinematic = kept;
}

void kinematic_bodies_plan(const Step *step, Bodies *bodies, Pairs *pairs) {
    tidy(bodies);
    for (size_t i = 0; i < bodies->kinematic.count; i++) {
        Body *body = &bodies->items[bodies->kinematic.items[i]];
        body->translation = vec3_scale(body->velocity, step->seconds);
        body->rotation = vec3_scale(body->angular_velocity, step->seconds);
        body->path_length =
            vec3_length(body->translation) + vec3_length(body->rotation) * body->core_radius;
        wake_jointed(bodies, pairs, bodies->kinematic.items[i]);
    }
}

void kinematic_bodies_keep_riders_awake(Bodies *bodies, const NarrowPhase *narrow_phase) {
    if (bodies->kinematic.count == 0) return;
    for (size_t chunk = 0; chunk < narrow_phase->chunks.count; chunk++) {
        const Contact *contacts = &narrow_phase->contacts.items[chunk * CHUNK];
        for (size_t i = 0; i < narrow_phase->results.items[chunk].contact_count; i++) {
            BodyId a = contacts[i].a, b = contacts[i].b;
            if (bodies_is_driven(bodies, a)) bodies->items[b].sleep_time = 0;
            if (bodies_is_driven(bodies, b)) bodies->items[a].sleep_time = 0;
        }
    }
}

/// The position is a sum of two floats, as in wide/move.c.
static void move(Body *body) {
    Vec3 way = vec3_add(body->translation, body->remainder), moved = vec3_add(body->position, way);
    body->remainder = vec3_sub(way, vec3_sub(moved, body->position));
    body->position = moved;
    body->orientation = body_turned(body, body->rotation);
}

void kinematic_bodies_move(const Step *step, Bodies *bodies, BroadPhase *broad_phase, Ids *lost) {
    for (size_t i = 0; i < bodies->kinematic.count; i++) {
        BodyId id = bodies->kinematic.items[i];
        move(&bodies->items[id]);
        if (is_inside_world(bodies->items[id].position))
            broad_phase_follow(broad_phase, step, bodies, id);
        else
            array_push(lost, id);
    }
}

void kinematic_bodies_rest(Bodies *bodies) {
    for (size_t i = 0; i < bodies->kinematic.count; i++) {
        BodyId id = bodies->kinematic.items[i];
        if (body_is_moving(&bodies->items[id])) continue;
        bodies->flags.items[id] &= (BodyFlags)~BODY_AWAKE;
        array_push(&bodies->fell_asleep, id);
    }
    tidy(bodies);
}
