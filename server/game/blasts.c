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

/// Spares shots, and limits the push on a light body.
static bool weigh_hit(tp_blast_hit *hit, void *context) {
    const Blasting *blasting = context;
    if (entities_shot(blasting->entities, (EntityId)hit->user_data)) return false;
    const Entity *entity = &blasting->entities->items[hit->user_data];
    float pressure = blasting->blast->spec.pressure;
    if (pressure > 0) {
        Quat orientation = entity_state(entity, blasting->world).pose.orientation;
        Vec3 direction = quat_unrotate(orientation, vec3_from_physics(hit->direction));
        hit->impulse = pressure * area_facing(entity->shape, direction) * TICK_SECONDS;
    }
    hit->impulse = float_min(hit->impulse, entity->mass * BLAST_MAX_SPEED);
    return true;
}

static bool list_hit(tp_blast_hit *hit, void *context) {
    const Blasting *blasting = context;
    if (!weigh_hit(hit, context)) return false;
    Vec3 impulse = vec3_scale(vec3_from_physics(hit->direction), hit->falloff * hit->impulse);
    EntityState before = entity_state(&blasting->entities->items[hit->user_data], blasting->world);
    array_push(blasting->pushes,
               (Push){blasting->blast->source, impulse, vec3_from_physics(hit->point), hit->falloff,
                      .before = before});
    return false;
}

// The first pass only looks, since a push on one body of a piece moves the others too.
void blast_push(const Blast *blast, const Entities *entities, tp_world *world, Pushes *pushes) {
    size_t first = pushes->count;
    tp_blast_def def = {vec3_to_physics(blast->centre),
                        blast->spec.radius,
                        blast->spec.impulse,
                        .tumbles = true,
                        list_hit,
                        &(Blasting){blast, entities, world, pushes}};
    tp_world_blast_with(world, &def);
    def.filter = weigh_hit;
    tp_world_blast_with(world, &def);
    for (size_t i = first; i < pushes->count; i++)
        pushes->items[i].after = entity_state(&entities->items[pushes->items[i].before.id], world);
}
