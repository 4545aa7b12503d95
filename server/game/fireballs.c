#include "server/game/fireballs.h"

#include "server/scene/convert.h"

typedef struct {
    const Entities *entities;
    tp_world *world;
    Pushes *pushes;
    EntityId shot;
} BlastContext;

/// Spares shots, limits the push on a light body, and lists what is pushed.
static bool filter_hit(tp_blast_hit *hit, void *context) {
    const BlastContext *blast = context;
    const Entity *entity = &blast->entities->items[hit->user_data];
    if (entities_shot(blast->entities, (EntityId)hit->user_data)) return false;
    hit->impulse = float_min(hit->impulse, entity->mass * BLAST_MAX_SPEED);
    Vec3 impulse = vec3_scale(vec3_from_physics(hit->direction), hit->falloff * hit->impulse);
    array_push(blast->pushes, (Push){blast->shot, impulse, vec3_from_physics(hit->point),
                                     .before = entity_state(entity, blast->world)});
    return true;
}

static void push_bodies(const Entities *entities, tp_world *world, Blast blast, Pushes *pushes) {
    size_t first = pushes->count;
    BlastContext context = {entities, world, pushes, blast.shot};
    tp_world_blast_with(world,
                        &(tp_blast_def){vec3_to_physics(blast.centre), blast.radius, blast.impulse,
                                        .tumbles = true, filter_hit, &context});
    for (size_t i = first; i < pushes->count; i++)
        pushes->items[i].after = entity_state(&entities->items[pushes->items[i].before.id], world);
}

static void list_if_fireball(const Entities *entities, uint64_t id, EntityIds *list) {
    const Shot *shot = entities_shot(entities, (EntityId)id);
    if (shot && shot->firing.type == SHOT_FIREBALL) array_push(list, (EntityId)id);
}

static int by_id(const void *first, const void *second) {
    const EntityId *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

void fireballs_burst(Entities *entities, tp_world *world, BlastSpec spec, Blasts *blasts,
                     Pushes *pushes) {
    size_t count;
    const tp_contact_event *events = tp_world_contact_events(world, &count);
    EntityIds hits = {0};
    for (size_t i = 0; i < count; i++) {
        if (events[i].a.generation != 0) list_if_fireball(entities, events[i].user_data_a, &hits);
        list_if_fireball(entities, events[i].user_data_b, &hits);
    }
    if (hits.count > 0) qsort(hits.items, hits.count, sizeof(EntityId), by_id);
    for (size_t i = 0; i < hits.count && blasts->count < MAX_BLASTS_PER_STEP; i++) {
        EntityId id = hits.items[i];
        if (!entities->items[id].is_alive) continue;
        Vec3 centre = entity_state(&entities->items[id], world).pose.position;
        Blast blast = {id, centre, spec.radius, spec.impulse};
        entities_remove(entities, world, id);
        array_push(blasts, blast);
        push_bodies(entities, world, blast, pushes);
    }
    array_free(&hits);
}
