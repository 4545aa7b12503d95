#include "server/physics/solver/sleep.h"

#include <assert.h>

bool sleep_is_due(const Step *step, const Bodies *bodies, const Islands *islands,
                  const Island *island) {
    if (!step->settings.sleep) return false;
    const BodyId *ids = island_bodies(islands, island);
    for (size_t i = 0; i < island->body_count; i++)
        if (bodies->items[ids[i]].sleep_time < SECONDS_TO_SLEEP) return false;
    return true;
}

static void put_to_sleep(Bodies *bodies, const Islands *islands, const Island *island) {
    const BodyId *ids = island_bodies(islands, island);
    for (size_t i = 0; i < island->body_count; i++) {
        Body *body = &bodies->items[ids[i]];
        body_stop(body);
        assert(bodies->flags.items[ids[i]] & BODY_AWAKE);
        body->next_sleeper = ids[(i + 1) % island->body_count];
        bodies->flags.items[ids[i]] &= (BodyFlags)~BODY_AWAKE;
        array_push(&bodies->fell_asleep, ids[i]);
    }
}

void sleep_resting_islands(const Step *step, Bodies *bodies, const Islands *islands) {
    array_clear(&bodies->fell_asleep);
    for (size_t i = 0; i < islands->list.count; i++)
        if (islands->list.items[i].is_resting
            && sleep_is_due(step, bodies, islands, &islands->list.items[i]))
            put_to_sleep(bodies, islands, &islands->list.items[i]);
}
