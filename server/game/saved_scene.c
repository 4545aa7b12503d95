#include "server/game/saved_scene.h"

#include "server/scene/convert.h"

static SceneBody body_of(const Game *game, EntityId id) {
    const Entity *entity = &game->entities.items[id];
    EntityState state = game_entity_state(game, id);
    Material material = material_under(&game->world_settings, game->entities.materials.items[id]);
    tp_body_def def = tp_body_def_default();
    def.shape = entity->shape;
    def.position = vec3_to_physics(state.pose.position);
    def.orientation = quat_to_physics(state.pose.orientation);
    def.velocity = vec3_to_physics(state.velocity);
    def.angular_velocity = vec3_to_physics(state.angular_velocity);
    def.mass = entity->mass;
    def.is_static = entity->is_static;
    def.friction = material.friction;
    def.restitution = material.restitution;
    def.linear_damping = material.linear_damping;
    def.angular_damping = material.angular_damping;
    return (SceneBody){def, entity->colour};
}

Scene scene_of_game(const Game *game, Pose camera) {
    Vec3 corner = vec3(CAMERA_RANGE, CAMERA_RANGE, CAMERA_RANGE);
    camera.position = vec3_min(vec3_max(camera.position, vec3_negate(corner)), corner);
    Scene scene = {.world = tp_world_get_def(game->world),
                   .start_view = camera,
                   .challenge = game->challenge,
                   .blast = game->blast};
    array_reserve(&scene.bodies, game->entities.count);
    for (EntityId id = 0; id < game->entities.count; id++)
        if (game_has_body(game, id)) array_push(&scene.bodies, body_of(game, id));
    for (size_t i = game->script_fired; i < game->script.count; i++) {
        SceneShot shot = game->script.items[i];
        shot.tick -= (uint32_t)(game->tick - game->first_tick);
        array_push(&scene.shots, shot);
    }
    return scene;
}
