#include "server/physics/collision/wake.h"

static void wake_one(Bodies *bodies, Pairs *pairs, BodyId id) {
    bodies->flags.items[id] |= BODY_AWAKE;
    bodies->items[id].sleep_time = 0;
    while (pairs_revive_one(pairs, bodies, id)) continue;
}

void wake_body(Bodies *bodies, Pairs *pairs, BodyId id) {
    if (!bodies_is_asleep(bodies, id)) return;
    for (id = bodies_mover(bodies, id); bodies_is_asleep(bodies, id);
         id = bodies->items[id].next_sleeper) {
        wake_one(bodies, pairs, id);
        array_push(&bodies->awake, id);
        if (!(bodies->flags.items[id] & BODY_CARRIER)) continue;
        for (BodyId member = id; (member = bodies->members.items[member].next) != GROUND;)
            wake_one(bodies, pairs, member);
    }
}

void wake_kinematic(Bodies *bodies, Pairs *pairs, BodyId id) {
    if ((bodies->flags.items[id] & (MOTION_KINEMATIC | BODY_AWAKE)) != MOTION_KINEMATIC) return;
    bodies->flags.items[id] |= BODY_AWAKE;
    array_push(&bodies->kinematic, id);
    while (pairs_revive_one(pairs, bodies, id)) continue;
}

void wake_jointed(Bodies *bodies, Pairs *pairs, BodyId id) {
    for (uint32_t link = joints_first_link(&bodies->joints, id); link != NO_JOINT_LINK;
         link = joints_next_link(&bodies->joints, link)) {
        BodyId other = joints_linked_body(&bodies->joints, link);
        wake_body(bodies, pairs, other);
        bodies->items[other].sleep_time = 0;
    }
}

void wake_touching(Bodies *bodies, Pairs *pairs, BodyId id) {
    wake_body(bodies, pairs, id);
    for (const Pair *pair; (pair = pairs_revive_one(pairs, bodies, id));)
        if (pair->touched) wake_body(bodies, pairs, pair->a == id ? pair->b : pair->a);
}

void wake_around(Bodies *bodies, Pairs *pairs, BodyId id) {
    wake_touching(bodies, pairs, id);
    if (bodies->flags.items[id] & BODY_SENSOR) return;
    // The pairs of those that have only just fallen asleep are not dormant yet.
    for (size_t i = 0; !bodies_is_dynamic(bodies, id) && i < bodies->fell_asleep.count; i++)
        wake_body(bodies, pairs, bodies->fell_asleep.items[i]);
}
