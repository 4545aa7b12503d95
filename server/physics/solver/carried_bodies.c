#include "server/physics/solver/carried_bodies.h"

static const BodyFlags SWEPT = BODY_FAST | BODY_DEFLECTED | BODY_STRUCK;

static void plan_members(Bodies *bodies, BodyId carrier) {
    const Body *whole = &bodies->items[carrier];
    const Quat end = body_turned(whole, whole->rotation);
    const BodyFlags deflected = bodies->flags.items[carrier] & BODY_DEFLECTED;
    bodies->flags.items[carrier] &= ~SWEPT;
    for (BodyId id = carrier; (id = bodies->members.items[id].next) != GROUND;) {
        Body *body = &bodies->items[id];
        const Transform pose = bodies->members.items[id].pose;
        const Quat turn =
            quat_mul(quat_mul(end, pose.orientation), quat_conjugate(body->orientation));
        body->translation = vec3_add(
            whole->translation, vec3_sub(quat_rotate(end, pose.position), body_apart(whole, body)));
        body->rotation = vec3_scale(vec3(turn.x, turn.y, turn.z), turn.w < 0 ? -2 : 2);
        body->path_length =
            vec3_length(body->translation) + vec3_length(body->rotation) * body->core_radius;
        body->move_fraction = 1;
        bodies->flags.items[id] |=
            deflected | (body->path_length > CONTINUOUS_DEPTH * body->inner_radius ? BODY_FAST : 0);
        array_push(&bodies->awake, id);
    }
}

void carried_bodies_plan(Bodies *bodies) {
    for (size_t i = 0, count = bodies->awake.count; bodies->members.count > 0 && i < count; i++)
        if (bodies->flags.items[bodies->awake.items[i]] & BODY_CARRIER)
            plan_members(bodies, bodies->awake.items[i]);
}

void carried_bodies_hold_together(Bodies *bodies) {
    array_clear(&bodies->carried);
    if (bodies->members.count == 0) return;
    bodies_drop_bonded_from_awake(bodies);
    for (size_t i = 0; i < bodies->awake.count; i++) {
        const BodyId carrier = bodies->awake.items[i];
        if (!(bodies->flags.items[carrier] & BODY_CARRIER)) continue;
        float *fraction = &bodies->items[carrier].move_fraction;
        for (BodyId id = carrier; (id = bodies->members.items[id].next) != GROUND;) {
            *fraction = float_min(*fraction, bodies->items[id].move_fraction);
            array_push(&bodies->carried, id);
        }
    }
}

void carried_bodies_move(Bodies *bodies, const BodyId *ids, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Member *member = &bodies->members.items[ids[i]];
        const Body *whole = &bodies->items[member->carrier];
        Body *body = &bodies->items[ids[i]];
        body_place_from(body, whole, quat_rotate(whole->orientation, member->pose.position));
        body->orientation = quat_mul(whole->orientation, member->pose.orientation);
        body->move_fraction = whole->move_fraction;
        bodies_take_velocity(bodies, ids[i]);
    }
}

void carried_bodies_rest(Bodies *bodies) {
    for (size_t i = 0; i < bodies->carried.count; i++) {
        const BodyId id = bodies->carried.items[i];
        if (bodies->flags.items[bodies->members.items[id].carrier] & BODY_AWAKE) continue;
        body_stop(&bodies->items[id]);
        bodies->flags.items[id] &= ~(BodyFlags)BODY_AWAKE;
    }
}
