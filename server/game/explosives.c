#include "server/game/explosives.h"

static int by_id(const void *id, const void *charge) {
    EntityId a = *(const EntityId *)id, b = ((const Charge *)charge)->id;
    return (a > b) - (a < b);
}

static Charge *find(const Explosives *explosives, EntityId id) {
    if (explosives->charges.count == 0) return NULL;
    return bsearch(&id, explosives->charges.items, explosives->charges.count, sizeof(Charge),
                   by_id);
}

void explosives_create(Explosives *explosives, const Scene *scene, uint64_t tick) {
    *explosives = (Explosives){0};
    for (EntityId id = 0; id < scene->bodies.count; id++) {
        Explosive explosive = scene->bodies.items[id].explosive;
        if (explosive.blast.radius == 0) continue;
        array_push(&explosives->charges,
                   (Charge){id, explosive, explosive.fuse > 0 ? tick + explosive.fuse : 0});
        if (explosive.fuse > 0) array_push(&explosives->lit, id);
    }
}

void explosives_copy(Explosives *to, const Explosives *from) {
    array_assign(&to->charges, &from->charges);
    array_assign(&to->lit, &from->lit);
    array_assign(&to->ignitions, &from->ignitions);
}

void explosives_destroy(Explosives *explosives) {
    array_free(&explosives->charges);
    array_free(&explosives->lit);
    array_free(&explosives->ignitions);
}

/// Ticks, at least 1. The nearest go first, so that a chain is seen to spread.
static uint32_t delay_at(const Charge *charge, float falloff) {
    return (uint32_t)ceilf((float)charge->explosive.delay * (1.5f - falloff));
}

/// One that is about to burst is not hurried, or a blast would set off at once all that it threw
/// together.
static void set_off(Explosives *explosives, Charge *charge, EntityId source, uint64_t tick,
                    uint32_t delay) {
    if (charge->bursts_at == 0)
        array_push(&explosives->lit, charge->id);
    else if (charge->bursts_at <= tick + delay_at(charge, 0))
        return;
    charge->bursts_at = tick + delay;
    array_push(&explosives->ignitions, (Ignition){charge->id, source});
}

/// `other` is NO_ENTITY for the ground. A shot is often too light to move what it hits.
static void feel_blow(Explosives *explosives, const Entities *entities, EntityId id, EntityId other,
                      float impulse, uint64_t tick) {
    Charge *charge = find(explosives, id);
    if (!charge || !entities->items[id].is_alive) return;
    float mass = entities->items[id].mass;
    if (other != NO_ENTITY && entities_shot(entities, other))
        mass = float_min(mass, entities->items[other].mass);
    if (impulse >= mass * charge->explosive.trigger) set_off(explosives, charge, id, tick, 0);
}

void explosives_feel_blows(Explosives *explosives, const Entities *entities, const tp_world *world,
                           uint64_t tick) {
    if (explosives->charges.count == 0) return;
    size_t count;
    const tp_contact_event *events = tp_world_contact_events(world, &count);
    for (size_t i = 0; i < count; i++) {
        EntityId a = events[i].a.generation == 0 ? NO_ENTITY : (EntityId)events[i].user_data_a;
        EntityId b = (EntityId)events[i].user_data_b;
        feel_blow(explosives, entities, a, b, events[i].impulse, tick);
        feel_blow(explosives, entities, b, a, events[i].impulse, tick);
    }
}

void explosives_feel_push(Explosives *explosives, const Push *push, uint64_t tick) {
    Charge *charge = find(explosives, push->before.id);
    if (charge) set_off(explosives, charge, push->source, tick, delay_at(charge, push->falloff));
}

size_t explosives_take_due(Explosives *explosives, const Entities *entities, uint64_t tick,
                           EntityId *due, size_t limit) {
    EntityIds *lit = &explosives->lit;
    size_t taken = 0, kept = 0;
    for (size_t i = 0; i < lit->count; i++) {
        EntityId id = lit->items[i];
        if (!entities->items[id].is_alive) continue;
        if (taken < limit && find(explosives, id)->bursts_at <= tick)
            due[taken++] = id;
        else
            lit->items[kept++] = id;
    }
    lit->count = kept;
    return taken;
}

Explosive explosives_describe(const Explosives *explosives, EntityId id, uint64_t tick) {
    const Charge *charge = find(explosives, id);
    if (!charge) return (Explosive){0};
    Explosive explosive = charge->explosive;
    if (charge->bursts_at > 0)
        explosive.fuse = charge->bursts_at > tick ? (uint32_t)(charge->bursts_at - tick) : 1;
    return explosive;
}
