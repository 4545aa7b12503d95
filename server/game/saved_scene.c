#include "server/game/saved_scene.h"

#include "common/base/memory.h"
#include "server/game/bonds.h"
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
    def.mortar = entity->mortar;
    def.is_static = entity->is_static;
    def.is_kinematic = entity->is_kinematic;
    def.friction = material.friction;
    def.restitution = material.restitution;
    def.linear_damping = material.linear_damping;
    def.angular_damping = material.angular_damping;
    return (SceneBody){def, .colour = entity->colour, .finish = entity->finish,
                       .explosive = explosives_describe(&game->explosives, id, game->tick)};
}

/// `ids` has the id in the saved scene of each body that is in the world.
static void add_extras_and_paths(Scene *scene, const Game *game, const uint32_t *ids) {
    for (size_t i = 0; i < game->entities.extras.count; i++) {
        const BodyExtras *extras = &game->entities.extras.items[i];
        if (!game_has_body(game, extras->id)) continue;
        tp_body_def *def = &scene->bodies.items[ids[extras->id]].def;
        def->force = extras->force;
        def->torque = extras->torque;
        def->locked_axes = extras->locked_axes;
        def->rolling_resistance = extras->rolling_resistance;
    }
    for (size_t i = 0; i < game->paths.count; i++) {
        BodyPath path = game->paths.items[i];
        if (!game_has_body(game, path.body)) continue;
        path.phase = (float)path_phase_at(&path, game->tick - game->first_tick);
        path.body = ids[path.body];
        array_push(&scene->paths, path);
    }
}

/// A long arm may have swung an anchor further out than a scene may have it.
static tp_vec3 within_reach(tp_vec3 anchor) {
    Vec3 corner = vec3_scale(vec3(2, 2, 2), TP_WORLD_EXTENT);
    return vec3_to_physics(
        vec3_min(vec3_max(vec3_from_physics(anchor), vec3_negate(corner)), corner));
}

static void add_joints(Scene *scene, const Game *game, const uint32_t *ids) {
    for (JointId id = 0; id < game->joints.count; id++) {
        const Joint *joint = &game->joints.items[id];
        if (joint->status != JOINT_WHOLE) continue;
        SceneJoint saved = {.a = joint->a.body == NO_ENTITY ? SCENE_WORLD : ids[joint->a.body],
                            .b = ids[joint->b.body]};
        tp_joint_get_def(game->world, joint->handle, &saved.def);
        saved.def.a = saved.def.b = (tp_body){0};
        saved.def.anchor_a = within_reach(saved.def.anchor_a);
        saved.def.anchor_b = within_reach(saved.def.anchor_b);
        array_push(&scene->joints, saved);
    }
}

Scene scene_of_game(const Game *game, Pose camera) {
    Vec3 corner = vec3(CAMERA_RANGE, CAMERA_RANGE, CAMERA_RANGE);
    camera.position = vec3_min(vec3_max(camera.position, vec3_negate(corner)), corner);
    Scene scene = {.world = tp_world_get_def(game->world),
                   .start_view = camera,
                   .challenge = game->challenge,
                   .tunings = game->entities.tunings,
                   .blast = game->blast};
    geometries_copy(&scene.geometries, &game->entities.geometries);
    array_reserve(&scene.bodies, game->entities.count);
    uint32_t *ids = memory_allocate(game->entities.count, sizeof *ids);
    for (EntityId id = 0; id < game->entities.count; id++) {
        ids[id] = (uint32_t)scene.bodies.count;
        if (game_has_body(game, id)) array_push(&scene.bodies, body_of(game, id));
    }
    add_extras_and_paths(&scene, game, ids);
    add_joints(&scene, game, ids);
    bonds_save(game->world, ids, &scene);
    free(ids);
    for (size_t i = game->script_fired; i < game->script.count; i++) {
        SceneShot shot = game->script.items[i];
        shot.tick -= (uint32_t)(game->tick - game->first_tick);
        array_push(&scene.shots, shot);
    }
    return scene;
}
