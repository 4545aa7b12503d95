#include "server/game/commands.h"

#include <assert.h>

#include "server/game/entities.h"
#include "server/game/grip.h"
#include "server/scene/convert.h"

static tp_body_def prop_body(const Prop *prop) {
    tp_body_def def = tp_body_def_default();
    def.shape = prop->shape;
    def.position = vec3_to_physics(prop->position);
    def.mass = prop->mass;
    def.is_static = prop->is_static;
    return def;
}

// ---- Checks ----

static bool is_in_world(Vec3 point) {
    return fabsf(point.x) <= TP_WORLD_EXTENT && fabsf(point.y) <= TP_WORLD_EXTENT
           && fabsf(point.z) <= TP_WORLD_EXTENT;
}

static bool firing_is_valid(const Firing *firing) {
    tp_body_def camera = tp_body_def_default();
    camera.position = vec3_to_physics(firing->camera.position);
    camera.orientation = quat_to_physics(firing->camera.orientation);
    return (unsigned)firing->type < SHOT_TYPE_COUNT && firing->owner != NO_PLAYER
           && !tp_body_def_check(&camera).field;
}

static bool world_settings_are_valid(const WorldSettings *world_settings) {
    tp_world_def def = tp_world_def_default();
    def.gravity = vec3_to_physics(world_settings->gravity);
    return !tp_world_def_check(&def).field && world_settings->friction <= TP_MAX_FRICTION
           && world_settings->restitution <= 1 && world_settings->iterations >= 1
           && world_settings->iterations <= TP_MAX_ITERATIONS;
}

static bool prop_is_valid(const Prop *prop) {
    tp_body_def def = prop_body(prop);
    return !tp_body_def_check(&def).field && isfinite(prop->mass)
           && (prop->colour <= 0xffffff || prop->colour == NO_COLOUR);
}

bool game_command_is_valid(const GameCommand *command) {
    switch (command->kind) {
    case GAME_COMMAND_FIRE: return firing_is_valid(&command->fire);
    case GAME_COMMAND_SET_WORLD_SETTINGS: return world_settings_are_valid(&command->world_settings);
    case GAME_COMMAND_SPAWN: return prop_is_valid(&command->prop);
    case GAME_COMMAND_DELETE: return true;
    case GAME_COMMAND_GRIP:
        return is_in_world(command->grip.point) && is_in_world(command->grip.target);
    }
    return false;
}

// ---- WorldSettings ----

static bool is_same_override(float a, float b) {
    return a == b || (a < 0 && b < 0);
}

bool world_settings_are_equal(const WorldSettings *a, const WorldSettings *b) {
    return a->gravity.x == b->gravity.x && a->gravity.y == b->gravity.y
           && a->gravity.z == b->gravity.z && is_same_override(a->friction, b->friction)
           && is_same_override(a->restitution, b->restitution) && a->iterations == b->iterations;
}

Material game_effective_material(const Game *game, Material own) {
    if (game->world_settings.friction >= 0) own.friction = game->world_settings.friction;
    if (game->world_settings.restitution >= 0) own.restitution = game->world_settings.restitution;
    return own;
}

static void enforce_material(Game *game, EntityId id) {
    Material material = game_effective_material(game, game->materials.items[id]);
    tp_body_set_material(game->world, game->entities.items[id].body, material.friction,
                         material.restitution);
}

static void set_world_settings(Game *game, const WorldSettings *world_settings) {
    bool changes_materials =
        !is_same_override(world_settings->friction, game->world_settings.friction)
        || !is_same_override(world_settings->restitution, game->world_settings.restitution);
    game->world_settings = *world_settings;

    tp_world_def def = tp_world_get_def(game->world);
    Material ground = game_effective_material(game, game->ground);
    def.gravity = vec3_to_physics(world_settings->gravity);
    def.iterations = (int)world_settings->iterations;
    def.ground_friction = ground.friction;
    def.ground_restitution = ground.restitution;
    double before = tp_world_totals(game->world).potential_energy;
    tp_world_tune(game->world, &def);
    game->lab_energy += tp_world_totals(game->world).potential_energy - before;

    for (EntityId id = 0; changes_materials && id < game->entities.count; id++)
        if (game_has_body(game, id)) enforce_material(game, id);
}

// ---- Bodies ----

static void fire(Game *game, const Firing *firing) {
    assert(firing->owner != NO_PLAYER);
    if (game->player_shot_room == 0) return;
    game->player_shot_room--;
    entities_add_shot(game, firing, game->script.count + game->player_shots_fired++);
}

static void spawn(Game *game, const Prop *prop) {
    if (game->prop_room == 0) return;
    game->prop_room--;
    enforce_material(game, entities_add_prop(game, prop_body(prop), prop->colour));
    if (!prop->is_static)
        game->lab_energy -=
            (double)prop->mass * (double)vec3_dot(game->world_settings.gravity, prop->position);
}

void command_carry_out(Game *game, const GameCommand *command) {
    switch (command->kind) {
    case GAME_COMMAND_FIRE: fire(game, &command->fire); break;
    case GAME_COMMAND_SET_WORLD_SETTINGS: set_world_settings(game, &command->world_settings); break;
    case GAME_COMMAND_SPAWN: spawn(game, &command->prop); break;
    case GAME_COMMAND_DELETE:
        if (game_has_body(game, command->deleted)) entities_remove(game, command->deleted);
        break;
    case GAME_COMMAND_GRIP: grip_pull(game, &command->grip); break;
    }
}
