#include "server/game/blasts.h"

#include "server/scene/convert.h"

typedef struct {
    const Blast *blast;
    const Entities *entities;
    const tp_world *world;
    Pushes *pushes;
} Blasting;

/// m^2, seen along a unit `direction` in its own axes. A shape with data counts as its box.
static float area_facing(tp_shape shape, Vec3 direction) {
    Vec3 size = shape_extent(shape);
    float disc = PI * size.x * size.x / 4,
          across = sqrtf(direction.x * direction.x + direction.z * direction.z);
    switch (shape.kind) {
    case TP_SPHERE: return disc;
    case TP_CAPSULE: return disc + across * size.x * (size.y - size.x);
    case TP_CYLINDER: return fabsf(direction.y) * disc + across * size.x * size.y;
    default:
        return fabsf(direction.x) * size.y * size.z + fabsf(direction.y) * size.x * size.z
               + fabsf(direction.z) * size.x * size.y;
    }
}

/// Spares shots, limits the push on a light body, and lists the push. No bonded body is pushed
/// until all have been listed, so each is still as it was.
static bool filter_hit(tp_blast_hit *hit, void *context) {
    const Blasting *blasting = context;
    if (entities_shot(blasting->entities, (EntityId)hit->user_data)) return false;
    const Entity *entity = &blasting->entities->items[hit->user_data];
    EntityState before = entity_state(entity, blasting->world);
    Vec3 direction = vec3_from_physics(hit->direction);
    float pressure = blasting->blast->spec.pressure;
    if (pressure > 0)
        hit->impulse =
            pressure * TICK_SECONDS
            * area_facing(entity->shape, quat_unrotate(before.pose.orientation, direction));
    hit->impulse = float_min(hit->impulse, entity->mass * BLAST_MAX_SPEED);
    array_push(blasting->pushes,
               (Push){blasting->blast->source, vec3_scale(direction, hit->falloff * hit->impulse),
                      vec3_from_physics(hit->point), hit->falloff, .before = before});
    return true;
}

void blast_push(const Blast *blast, const Entities *entities, tp_world *world, Pushes *pushes) {
    size_t first = pushes->count;
    tp_blast_def def = {vec3_to_physics(blast->centre),
                        blast->spec.radius,
                        blast->spec.impulse,
                        .tumbles = true,
                        filter_hit,
                        &(Blasting){blast, entities, world, pushes}};
    tp_world_blast_with(world, &def);
    for (size_t i = first; i < pushes->count; i++)
        pushes->items[i].after = entity_state(&entities->items[pushes->items[i].before.id], world);
}
