#include "server/game/blasts.h"

#include "server/scene/convert.h"

/// m/s: the limit for an anchored body. Under BLAST_MAX_SPEED, no blast could break a light brick
/// from strong mortar.
#define ANCHORED_MAX_SPEED 100.0f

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
    tp_piece piece;
    bool is_anchored =
        tp_body_get_piece(blasting->world, entity->body, &piece) && piece.is_anchored;
    float most = entity->mass * (is_anchored ? ANCHORED_MAX_SPEED : BLAST_MAX_SPEED);
    hit->impulse = float_min(hit->impulse, most);
    array_push(blasting->pushes,
               (Push){blasting->blast->source, vec3_scale(direction, hit->falloff * hit->impulse),
                      vec3_from_physics(hit->point), hit->falloff, .before = before});
    return true;
}

/// Takes back what breaking its bonds did not use up. To slow one body of a piece would break it
/// off.
static void limit_speed(const EntityState *before, const Entity *entity, tp_world *world) {
    if (entity->mortar == 0 || tp_body_get_piece(world, entity->body, &(tp_piece){0})) return;
    EntityState now = entity_state(entity, world);
    float gain = vec3_distance(now.velocity, before->velocity);
    if (gain <= BLAST_MAX_SPEED) return;
    float kept = BLAST_MAX_SPEED / gain;
    tp_body_set_velocity(
        world, entity->body, vec3_to_physics(vec3_lerp(before->velocity, now.velocity, kept)),
        vec3_to_physics(vec3_lerp(before->angular_velocity, now.angular_velocity, kept)));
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
        limit_speed(&pushes->items[i].before, &entities->items[pushes->items[i].before.id], world);
    for (size_t i = first; i < pushes->count; i++)
        pushes->items[i].after = entity_state(&entities->items[pushes->items[i].before.id], world);
}
