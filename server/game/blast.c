// tp_world_blast gives a feather the impulse that it gives an anvil. A scene mixes both, so here
// each body's push is limited by its mass.
#include "server/game/blast.h"

#include "server/scene/body.h"
#include "server/scene/convert.h"

/// From `point` to the shape's nearest point, in the shape's own axes. Zero inside it.
static Vec3 way_to_shape(tp_shape shape, Vec3 point) {
    Vec3 core = vec3(0, shape.kind == TP_CAPSULE ? shape.length / 2 : 0, 0);
    if (shape.kind == TP_BOX) core = vec3_scale(vec3_from_physics(shape.size), 0.5f);
    Vec3 way = vec3_sub(vec3_min(vec3_max(point, vec3_negate(core)), core), point);
    float length = vec3_length(way), radius = shape.kind == TP_BOX ? 0 : shape.radius;
    return vec3_scale(way, length > radius ? 1 - radius / length : 0);
}

/// How far from its centre towards its nearest point a body is pushed. That makes it tumble, and
/// the thinner it is, the less leverage it needs.
static float leverage(tp_shape shape) {
    Vec3 extent = shape_extent(shape);
    return float_min(float_min(extent.x, extent.y), float_min(extent.z, 1)) / 2;
}

static void push_body(Game *game, const Blast *blast, EntityId id) {
    const Entity *entity = &game->entities.items[id];
    Push push = {.shot = blast->shot, .before = game_entity_state(game, id)};
    Pose pose = push.before.pose;
    Vec3 outwards = vec3_sub(pose.position, blast->centre);
    Vec3 way = way_to_shape(entity->shape, quat_unrotate(pose.orientation, vec3_negate(outwards)));
    float share = 1 - vec3_length(way) / blast->radius;
    if (share <= 0) return;

    float impulse = share * float_min(blast->impulse, entity->mass * BLAST_MAX_SPEED);
    Vec3 nearest = vec3_add(blast->centre, quat_rotate(pose.orientation, way));
    push.impulse = vec3_scale(vec3_normalise_or(outwards, vec3(0, 1, 0)), impulse);
    push.point = vec3_lerp(pose.position, nearest, leverage(entity->shape));
    tp_body_apply_impulse(game->world, entity->body, vec3_to_physics(push.impulse),
                          vec3_to_physics(push.point));
    push.after = game_entity_state(game, id);
    array_push(&game->pushes, push);
}

static int by_index(const void *first, const void *second) {
    const tp_body *a = first, *b = second;
    return (a->index > b->index) - (a->index < b->index);
}

void blast_push_bodies(Game *game, const Blast *blast) {
    array_reserve(&game->reached, game->entities.count);
    size_t count = tp_world_overlap(
        game->world, tp_sphere(blast->radius), vec3_to_physics(blast->centre),
        quat_to_physics(quat_identity()), game->reached.items, game->entities.count);
    qsort(game->reached.items, count, sizeof(tp_body), by_index);
    for (size_t i = 0; i < count; i++) {
        tp_body_state body;
        tp_body_get_state(game->world, game->reached.items[i], &body);
        EntityId id = (EntityId)body.user_data;
        if (!game_shot(game, id) && !game->entities.items[id].is_static) push_body(game, blast, id);
    }
}
