#include "server/physics/collision/wake.h"

void wake_body(Bodies *bodies, Pairs *pairs, BodyId id) {
    for (; bodies_is_asleep(bodies, id); id = bodies->items[id].next_sleeper) {
        bodies->flags.items[id] |= BODY_AWAKE;
        bodies->items[id].sleep_time = 0;
        array_push(&bodies->awake, id);
        while (pairs_revive_one(pairs, bodies, id)) continue;
    }
}

void wake_around(Bodies *bodies, Pairs *pairs, BodyId id) {
    wake_body(bodies, pairs, id);
    for (const Pair *pair; (pair = pairs_revive_one(pairs, bodies, id));)
        if (pair->touched) wake_body(bodies, pairs, pair->a == id ? pair->b : pair->a);
    // The pairs of those that have only just fallen asleep are not dormant yet.
    for (size_t i = 0; !bodies_is_dynamic(bodies, id) && i < bodies->fell_asleep.count; i++)
        wake_body(bodies, pairs, bodies->fell_asleep.items[i]);
}
